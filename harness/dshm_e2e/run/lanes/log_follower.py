"""Keeps all that is ever written to a log which its writer rotates, truncates or replaces.

`python -m dshm_e2e.run.lanes.log_follower LOG HOST PORT` reads the log whenever it may have changed, and gives
everything so far to whoever connects. It is a process of its own, so that nothing else delays it.
"""

import contextlib
import json
import os
import socket
import sys
from pathlib import Path

from dshm_e2e.core import Broken, platforms

TIMEOUT_S = 30.0


class LogFollower:
    def __init__(self, log: Path) -> None:
        self.whole = bytearray()
        self._log = log
        self._open: dict[int, int] = {}
        """Descriptors by inode, oldest first. An open file can be read to its end even after its removal."""
        self._taken: dict[bytes, bytes] = {}
        """Contents by their first line, by which a file is known again after it was copied, renamed or restored."""

    def collect(self) -> None:
        for path in sorted(self._log.parent.glob(f"{self._log.name}*"), reverse=True):
            with contextlib.suppress(FileNotFoundError):
                descriptor = os.open(path, os.O_RDONLY)
                if self._open.setdefault(os.fstat(descriptor).st_ino, descriptor) != descriptor:
                    os.close(descriptor)
        for inode, descriptor in list(self._open.items()):
            status = os.fstat(descriptor)
            self._take(os.pread(descriptor, status.st_size, 0))
            if not status.st_nlink:
                os.close(self._open.pop(inode))

    def _take(self, content: bytes) -> None:
        first_line = content.partition(b"\n")[0]
        taken = self._taken.get(first_line, b"")
        if taken.startswith(content):
            return
        while not content.startswith(taken):
            taken = taken[: taken.rfind(b"\n", 0, -1) + 1]
        self.whole += content[len(taken) :]
        self._taken[first_line] = content


def serve(log: Path, host: str, port: int) -> None:
    follower, server = LogFollower(log), socket.create_server((host, port))
    wait = platforms.change_waiter(log, server)
    follower.collect()
    while True:
        has_client = wait()
        follower.collect()
        if has_client:
            with contextlib.suppress(ConnectionError), server.accept()[0] as client:
                client.sendall(json.dumps(follower.whole.decode(errors="replace")).encode())


def read(port: int) -> str:
    """It travels as JSON, so that a reply which was cut short is not taken for a shorter log."""
    try:
        with socket.create_connection(("127.0.0.1", port), TIMEOUT_S) as server, server.makefile("rb") as reply:
            return str(json.load(reply))
    except (OSError, ValueError) as error:
        raise Broken(f"The follower of the plugin's log did not answer: {error}") from error


if __name__ == "__main__":
    serve(Path(sys.argv[1]), sys.argv[2], int(sys.argv[3]))
