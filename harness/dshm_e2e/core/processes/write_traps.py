"""Stops a thread at a durable write. While a trap is set, `durable_writes.c` asks here before it goes on."""

import os
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from threading import RLock, Thread
from typing import Literal, NamedTuple

from dshm_e2e.core.errors import Broken
from dshm_e2e.core.faults import Missed
from dshm_e2e.core.waiting import until

ADDRESS_BYTES = 8
LONGEST_MESSAGE_BYTES = 8192


class Target(NamedTuple):
    """The file that a write is for."""

    name: str
    is_draft: bool
    """The bytes go into another file, which is then renamed."""


class WriteTrap:
    """Holds one write until it is told what to do with it. It may be told before it has caught one."""

    def __init__(self, file: str, *, after: bool) -> None:
        self.file, self.after = file, after
        self.decision: Literal["release", "refuse"] | None = None
        self._writer: socket.socket | None = None
        self._lock = RLock()

    def is_caught(self) -> bool:
        return self._writer is not None

    def wait_until_caught(self) -> None:
        until(f"to catch a write of {self.file}", self.is_caught, error=Missed)

    def release(self) -> None:
        self._decide("release")

    def refuse(self) -> None:
        """The write fails with ENOSPC."""
        if self.after:
            raise Broken(f"A write of {self.file} that is durable cannot fail any more. Hold it without `after`.")
        self._decide("refuse")

    def catch(self, writer: socket.socket) -> None:
        with self._lock:
            self._writer = writer
            if self.decision:
                self._decide(self.decision)

    def _decide(self, decision: Literal["release", "refuse"]) -> None:
        with self._lock:
            self.decision = self.decision or decision
            if self._writer:
                # It may have been killed, or answered already.
                with suppress(OSError):
                    if self.decision == "refuse":
                        self._writer.send(b"!")
                self._writer.close()


class WriteTraps:
    """Each write goes to the oldest trap for its file that has caught none, so a second trap gets the second write."""

    def __init__(self, address_file: Path, target: Callable[[str], Target | None]) -> None:
        self._address_file, self._target = address_file, target
        address_file.write_bytes(bytes(ADDRESS_BYTES))
        self._lock = RLock()
        self._traps: list[WriteTrap] = []
        self._begun: dict[tuple[str, str], WriteTrap] = {}
        """By process and path, the writes that were caught at their start and are not synced yet."""
        self._awaiting_rename: set[WriteTrap] = set()

    def add(self, file: str, *, after: bool = False) -> WriteTrap:
        with self._lock:
            if not self._traps:
                self._listener = socket.socket(socket.AF_UNIX, socket.SOCK_SEQPACKET)
                # The kernel picks an abstract address, since a path may be too long for one.
                self._listener.bind("")
                self._listener.listen()
                Thread(target=self._serve, args=[self._listener], daemon=True).start()
                self._publish(self._listener.getsockname())
            self._traps.append(trap := WriteTrap(file, after=after))
            return trap

    def count_refused(self) -> int:
        with self._lock:
            return sum(each.is_caught() and each.decision == "refuse" for each in self._traps)

    def remove(self, trap: WriteTrap) -> None:
        """Lets go what it holds."""
        with self._lock:
            trap.release()
            self._traps.remove(trap)
            if not self._traps:
                self._publish(b"")
                self._listener.shutdown(socket.SHUT_RDWR)
                self._begun.clear()
                self._awaiting_rename.clear()

    def _publish(self, address: bytes) -> None:
        # In place, since the processes have the file mapped.
        with self._address_file.open("r+b") as file:
            file.write(address.ljust(ADDRESS_BYTES, b"\0"))

    def _serve(self, listener: socket.socket) -> None:
        with listener, suppress(OSError):
            while True:
                with listener.accept()[0] as writer:
                    # It is empty if the process was killed first.
                    if message := os.fsdecode(writer.recv(LONGEST_MESSAGE_BYTES)):
                        with self._lock:
                            if trap := self._trap_for(*message.split(" ", 2)):
                                trap.catch(writer.dup())

    def _trap_for(self, moment: str, pid: str, path: str) -> WriteTrap | None:
        if (earlier := self._begun.get((pid, path))) and earlier.decision != "refuse":
            if moment == "synced":
                del self._begun[pid, path]
            return None
        if not (target := self._target(path)):
            return None
        trap = next((each for each in self._traps if each.file == target.name and not each.is_caught()), None)
        match moment:
            case "writing" if trap and not trap.after:
                self._begun[pid, path] = trap
                return trap
            case "synced" if trap and trap.after:
                if not target.is_draft:
                    return trap
                self._awaiting_rename.add(trap)
            case "renamed" if trap in self._awaiting_rename:
                return trap
        return None
