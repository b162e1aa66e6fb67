"""Every receipt once more, outside the database, so that a command which a restore forgot does not run again.

A line is added when a command is admitted and when it settles. Like the ledger's witness it is no reason to refuse
a command, so a line that cannot be written or read is passed over.
"""

import json
import logging
import os
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from dshm_plugin.private_files import append_private
from dshm_plugin.state import ledger
from dshm_plugin.state.copies import copies_of

FORMAT_VERSION = 1
TAIL_BYTES = 8192
_FIELDS = (
    *("device_id", "request_id", "operation", "payload_hash", "workspace_id", "session_id", "first_seq"),
    *("status", "error_code", "error_message", "created_at", "updated_at"),
)
_SELECT = f"SELECT number, {', '.join(_FIELDS)} FROM commands"

type Row = dict[str, Any]

log = logging.getLogger(__name__)


def unsettled(db: sqlite3.Connection) -> tuple[int, list[int]]:
    """The number of the newest command, and those of the pending ones: all that `changed_since` needs."""
    (newest,) = db.execute("SELECT coalesce(max(number), 0) FROM commands").fetchone()
    return newest, [number for (number,) in db.execute("SELECT number FROM commands WHERE status = 'pending'")]


def changed_since(db: sqlite3.Connection, newest: int, pending: Sequence[int]) -> list[Row]:
    settled = db.execute(
        f"{_SELECT} WHERE number IN ({', '.join('?' * len(pending))}) AND status != 'pending'", pending
    )
    return [dict(row) for row in (*settled, *db.execute(f"{_SELECT} WHERE number > ?", [newest]))]


class ReceiptLog:
    def __init__(self, db: sqlite3.Connection, state_path: Path) -> None:
        self._copies = copies_of(state_path, ".receipts.jsonl")
        self._ledger_id = ledger.read(db).ledger_id

    def add(self, rows: Sequence[Row]) -> None:
        for path in self._copies:
            self._append(path, rows)

    def catch_up(self, db: sqlite3.Connection) -> None:
        """Brings the database and the log level. Under a hold the database stays as the owner restored it."""
        if ledger.read(db).hold_reason is None and any(self._is_ahead(path, db) for path in self._copies):
            self.recall(db)
        for path in self._copies:
            if not os.path.exists(path):  # noqa: PTH110 (Path.exists raises in a directory that may not be entered)
                self._append(path, changed_since(db, 0, []))

    def recall(self, db: sqlite3.Connection) -> None:
        """Gives the database the receipts that it has forgotten."""
        rows: dict[tuple[str, str], Row] = {}
        for row in (row for path in self._copies for row in self._read(path)):
            key = row["device_id"], row["request_id"]
            if rows.setdefault(key, row)["status"] == "pending":
                rows[key] = row
        values = ", ".join("replace(:status, 'pending', 'uncertain')" if f == "status" else f":{f}" for f in _FIELDS)
        db.executemany(
            f"""INSERT INTO commands ({", ".join(_FIELDS)}) VALUES ({values}) ON CONFLICT (device_id, request_id)
            DO UPDATE SET status = :status, error_code = :error_code, error_message = :error_message,
            updated_at = :updated_at WHERE status = 'pending' AND :status != 'pending'""",
            rows.values(),
        )

    def _is_ahead(self, path: Path, db: sqlite3.Connection) -> bool:
        """A database that has the log's last change has all the others, so a start does not read them."""
        if not (tail := list(self._read(path, TAIL_BYTES))):
            return True
        known = db.execute(f"{_SELECT} WHERE number = ?", [tail[-1]["number"]]).fetchone()
        return known is None or known["request_id"] != tail[-1]["request_id"] or known["status"] == "pending"

    def _read(self, path: Path, last_bytes: int | None = None) -> Iterator[Row]:
        with suppress(OSError), path.open("rb") as file:
            if last_bytes:
                file.seek(max(0, path.stat().st_size - last_bytes))
            for line in file:
                with suppress(ValueError):
                    match json.loads(line):
                        case {"version": 1, "ledgerId": self._ledger_id, "receipt": dict(row)} if _is_whole(row):
                            yield row

    def _append(self, path: Path, rows: Iterable[Row]) -> None:
        entries = ({"version": FORMAT_VERSION, "ledgerId": self._ledger_id, "receipt": row} for row in rows)
        # The break comes first, so that a line which a crash cut short spoils no other.
        if lines := "".join(f"\n{json.dumps(entry)}" for entry in entries):
            try:
                append_private(path, lines.encode())
            except OSError as error:
                log.warning("%s cannot be written: %s", path, error.strerror)


def _is_whole(row: Row) -> bool:
    return row.keys() == {"number", *_FIELDS} and row["status"] in ("pending", "accepted", "rejected", "uncertain")
