"""Notices a database that has gone back in time, and so has forgotten commands that already ran.

The database counts its commands, and a second file, the witness, repeats the counts. A witness that knows more
than the database sets the recovery hold, under which no new command is admitted.
"""

import json
import sqlite3
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from dshm_plugin.clock import now_ms
from dshm_plugin.errors import OwnerError
from dshm_plugin.private_files import write_private

WITNESS_VERSION = 1
_COUNTERS = ("epoch", "admittedCount", "completedCount")

type Problem = Literal["none", "missing", "witness_corrupt", "ledger_replaced", "rollback"]


@dataclass(frozen=True)
class Ledger:
    ledger_id: str
    epoch: int
    admitted: int
    completed: int
    newest_at: int | None
    updated_at: int
    hold_reason: str | None

    def as_witness(self) -> dict[str, Any]:
        return {
            "version": WITNESS_VERSION,
            "ledgerId": self.ledger_id,
            "epoch": self.epoch,
            "admittedCount": self.admitted,
            "completedCount": self.completed,
            "newestAt": self.newest_at,
        }


def witness_path(state_path: Path) -> Path:
    return state_path.with_name(f"{state_path.name}.ledger.json")


def create(db: sqlite3.Connection) -> None:
    db.execute("INSERT INTO ledger VALUES (?, 1, 0, 0, NULL, ?, NULL)", (str(uuid.uuid4()), now_ms()))


def read(db: sqlite3.Connection) -> Ledger:
    return Ledger(**db.execute("SELECT * FROM ledger").fetchone())


def count(db: sqlite3.Connection, *, admitted: int = 0, completed: int = 0) -> None:
    db.execute(
        "UPDATE ledger SET admitted = admitted + ?, completed = completed + ?, newest_at = ?, updated_at = ?",
        (admitted, completed, now := now_ms(), now),
    )


def mirror(ledger: Ledger, state_path: Path) -> None:
    """Under a hold a witness stays as it is: it is the evidence, and the release needs its epoch."""
    if ledger.hold_reason is None or not witness_path(state_path).exists():
        # A witness that lags is harmless, so its failure is no reason to refuse a command.
        with suppress(OSError):
            _write_witness(ledger, state_path)


def problem(ledger: Ledger, state_path: Path) -> Problem:
    if not witness_path(state_path).exists():
        return "missing"
    if (witness := _read_witness(state_path)) is None:
        return "witness_corrupt"
    if witness["ledgerId"] != ledger.ledger_id:
        return "ledger_replaced"
    ours = ledger.as_witness()
    return "rollback" if any(witness[counter] > ours[counter] for counter in _COUNTERS) else "none"


def compare_with_witness(db: sqlite3.Connection, state_path: Path) -> None:
    ledger = read(db)
    if ledger.hold_reason is None and (found := problem(ledger, state_path)) not in ("none", "missing"):
        hold(db, found)


def restore_witness(db: sqlite3.Connection, state_path: Path) -> None:
    """Recreates a missing witness, and updates one that a crash left behind."""
    ledger = read(db)
    if _read_witness(state_path) != ledger.as_witness():
        mirror(ledger, state_path)


def hold(db: sqlite3.Connection, reason: str) -> None:
    db.execute("UPDATE ledger SET hold_reason = ?, updated_at = ?", (reason, now_ms()))


def release(db: sqlite3.Connection, state_path: Path) -> None:
    ledger, path = read(db), witness_path(state_path)
    if ledger.hold_reason is None:
        raise OwnerError("no_hold", "No recovery hold is set, so there is nothing to release.")
    if problem(ledger, state_path) == "witness_corrupt":
        raise OwnerError("witness_corrupt", f"{path} cannot be read. Restore or delete it, then release again.")
    epoch = max(ledger.epoch, (_read_witness(state_path) or {"epoch": 0})["epoch"]) + 1
    db.execute("UPDATE ledger SET epoch = ?, hold_reason = NULL, updated_at = ?", (epoch, now_ms()))
    try:
        _write_witness(read(db), state_path)
    except OSError as error:
        raise OwnerError("witness_unwritable", f"{path}: {error.strerror}. The hold stays.") from None


def _write_witness(ledger: Ledger, state_path: Path) -> None:
    write_private(witness_path(state_path), json.dumps(ledger.as_witness()).encode())


def _read_witness(state_path: Path) -> dict[str, Any] | None:
    path = witness_path(state_path)
    try:
        witness = json.loads(path.read_bytes())
    except (OSError, ValueError):
        return None
    match witness:
        case {"version": int(version)} if version > WITNESS_VERSION:
            raise OwnerError("newer_format", f"{path} has format {version}, from a newer plugin. Upgrade dshm-plugin.")
        case {"version": 1, "ledgerId": str(), "epoch": int(), "admittedCount": int(), "completedCount": int()}:
            return dict(witness)
    return None
