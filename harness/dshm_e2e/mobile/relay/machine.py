"""What an operator does on the relay's server: its command line, its certificate and its backups."""

import contextlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

from dshm_e2e.core.processes import Child
from dshm_e2e.phone.device import Unsupported
from dshm_e2e.run.lanes import deployment
from dshm_e2e.run.lanes.lane import Lane


class Machine:
    def __init__(self, lane: Lane) -> None:
        process = lane.services["relay"]
        if not isinstance(process, Child):
            raise Unsupported("it changes the relay's files or command line, which this lane's container fixes")
        self._process = process
        self._spare = lane.sandbox.subdirectory("relay/spare")
        self._more_hosts = [lane.options.host] if lane.options.host else []

    @contextlib.contextmanager
    def with_external_tls(self) -> Iterator[None]:
        """Holds for each start within the block."""
        usual = self._process.command
        self._process.command = [*usual[: usual.index("--cert")], "--external-tls"]
        try:
            yield
        finally:
            self._process.command = usual

    def renew_certificate(self) -> str:
        """Returns the new one, as PEM."""
        renewed = deployment.relay_identity(self._spare, self._more_hosts)
        renewed.key.replace(self._file("--key"))
        return renewed.certificate.replace(self._file("--cert")).read_text()

    def back_up(self) -> Path:
        backup = self._spare / "backup.sqlite"
        _copy(self._file("--state"), backup)
        return backup

    def restore(self, backup: Path) -> None:
        _copy(backup, self._file("--state"))

    def _file(self, flag: str) -> Path:
        command = self._process.command
        return Path(command[command.index(flag) + 1])


def _copy(source: Path, target: Path) -> None:
    """What `.backup` and `.restore` do in SQLite's shell."""
    with contextlib.closing(sqlite3.connect(source)) as old, contextlib.closing(sqlite3.connect(target)) as new:
        old.backup(new)
