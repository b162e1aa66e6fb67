"""Backs up and restores the plugin's files as `docs/plugin.md` tells the owner to.

It runs on the lane's computer, which may have none of the harness, so it uses the standard library alone.
"""

import shutil
import sqlite3
import sys
import tempfile
from contextlib import closing
from pathlib import Path


def back_up(database: Path, log: str) -> None:
    backup = Path(tempfile.mkdtemp(prefix="backup-", dir=database.parent.parent))
    with closing(sqlite3.connect(database)) as source, closing(sqlite3.connect(backup / database.name)) as copy:
        source.backup(copy)
    for file in _files(database.parent, log):
        if file.name not in (database.name, f"{database.name}-wal", f"{database.name}-shm"):
            shutil.copy(file, backup)
    print(backup)


def restore(database: Path, log: str, backup: str, extent: str) -> None:
    names = {"database": [database.name], "ledger": [database.name, f"{database.name}.ledger.json"]}.get(extent)
    stale = [Path(f"{database}-wal"), Path(f"{database}-shm")] if names else _files(database.parent, log)
    for file in stale:
        file.unlink(missing_ok=True)
    for file in [Path(backup, name) for name in names] if names else _files(Path(backup), log):
        shutil.copy(file, database.parent)


def _files(directory: Path, log: str) -> list[Path]:
    """The log is evidence, and a file whose name begins with a dot is still being written."""
    return [file for file in directory.iterdir() if file.is_file() and not file.name.startswith((log, "."))]


if __name__ == "__main__":
    verb, state_path, *arguments = sys.argv[1:]
    if verb == "restore":
        restore(Path(state_path), *arguments)
    else:
        back_up(Path(state_path), *arguments)
