"""The routes that were revoked, kept outside the state file so that restoring it cannot bring one back."""

import os
from pathlib import Path

DIRECTORY = "revoked-routes-v1"


class Revocations:
    """An empty file for each route: none can be half written, and an older copy laid over them takes none away.

    Route ids are random, so all state files in a directory share it, and so does a backup served under its own name.
    """

    def __init__(self, state: Path) -> None:
        self._directory = state.resolve().with_name(DIRECTORY)

    def read(self) -> set[str]:
        try:
            return {file.name for file in self._directory.iterdir()}
        except FileNotFoundError:
            return set()

    def add(self, route_id: str) -> None:
        if not self._directory.exists():
            self._directory.mkdir(exist_ok=True)
            # The relay must be able to list it even if root made it. An id alone lets nobody in.
            self._directory.chmod(0o755)
        (file := self._directory / route_id).touch()
        for path in (file, self._directory, self._directory.parent):
            _sync(path)


def _sync(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
