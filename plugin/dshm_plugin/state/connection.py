"""Opening the database, which the running plugin and the owner's commands share."""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from dshm_plugin.errors import OwnerError
from dshm_plugin.private_files import make_private_directory
from dshm_plugin.state import ledger, schema
from dshm_plugin.state.rights_guard import RightsGuard

LOCK_WAIT_S = 2.0


def connect(path: Path) -> sqlite3.Connection:
    db = sqlite3.connect(path, timeout=LOCK_WAIT_S, isolation_level=None, check_same_thread=False)
    db.row_factory = sqlite3.Row
    # A receipt must survive a power cut, or its command could run twice.
    db.execute("PRAGMA synchronous = FULL")
    return db


@contextmanager
def transaction(db: sqlite3.Connection) -> Iterator[None]:
    db.execute("BEGIN IMMEDIATE")
    with db:
        yield


@contextmanager
def explained(path: Path) -> Iterator[None]:
    """Turns a failure of the storage into advice."""
    try:
        yield
    except sqlite3.OperationalError as error:
        advice = "Check that the disk has room and that no other program holds the file."
        raise OwnerError("state_unavailable", f"{path}: {error}. {advice}") from None
    except sqlite3.DatabaseError as error:
        advice = "Stop DSH, then restore a backup, or move the file away and pair the phones again."
        raise OwnerError("state_corrupt", f"{path}: {error}. {advice}") from None


def open_state(path: Path) -> sqlite3.Connection:
    """Creates or upgrades the database. If it has gone back in time, it is put on hold and loses revoked rights."""
    make_private_directory(path.parent)
    if not path.exists():
        # SQLite gives its side files the mode of this one.
        path.touch(0o600)
    db = connect(path)
    try:
        db.execute("PRAGMA journal_mode = WAL")
        with transaction(db):
            _migrate(db, path)
            ledger.compare_with_witness(db, path)
            RightsGuard(path).enforce(db)
        with transaction(db):
            ledger.restore_witness(db, path)
    except BaseException:
        db.close()
        raise
    return db


def _migrate(db: sqlite3.Connection, path: Path) -> None:
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version > schema.VERSION:
        raise OwnerError("newer_format", f"{path} has format {version}, from a newer plugin. Upgrade dshm-plugin.")
    for reached, statements in enumerate(schema.MIGRATIONS[version:], version + 1):
        for statement in statements:
            db.execute(statement)
        db.execute(f"PRAGMA user_version = {reached}")
    if version == 0:
        ledger.create(db)
