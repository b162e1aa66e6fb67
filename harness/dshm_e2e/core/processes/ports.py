"""Loopback ports that stay ours while a service restarts."""

import random
import socket
from collections.abc import Iterator

from dshm_e2e.core.errors import Broken

# Below the ports that Linux hands to outgoing connections, one of which could take a stopped service's place.
FIRST_PORT = 20000
LAST_PORT = 32000
BLOCK_PORTS = 32


class PortBlock:
    """A run of ports. Listening on the first one tells every other harness on the machine that it is taken."""

    def __init__(self) -> None:
        starts = list(range(FIRST_PORT, LAST_PORT, BLOCK_PORTS))
        random.SystemRandom().shuffle(starts)
        for start in starts:
            if claim := _listen(start):
                self._claim = claim
                self._rest: Iterator[int] = iter(range(start + 1, start + BLOCK_PORTS))
                return
        raise Broken(f"No loopback port from {FIRST_PORT} to {LAST_PORT} is free. Stop some other runs.")

    def take(self) -> int:
        for port in self._rest:
            if trial := _listen(port):
                trial.close()
                return port
        raise Broken(f"A sandbox has at most {BLOCK_PORTS - 1} ports. Open another.")

    def close(self) -> None:
        self._claim.close()


def _listen(port: int) -> socket.socket | None:
    try:
        return socket.create_server(("127.0.0.1", port))
    except OSError:
        return None


def listening(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
