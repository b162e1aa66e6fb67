"""The durable record of every command that was admitted."""

import hashlib
import sqlite3
from dataclasses import astuple, dataclass, fields
from functools import lru_cache

from dshm_plugin.clock import DAY_MS, now_ms
from dshm_plugin.errors import STATUS, ApiError
from dshm_plugin.state import ledger
from dshm_plugin.wire.responses import Receipt, ReceiptError, ReceiptResult, ReceiptStatus
from dshm_plugin.wire.text import encode

MAPPED_PROMPTS = 1024
CREATIONS_REMEMBERED = 256
CREATIONS_REMEMBERED_MS = 7 * DAY_MS


@dataclass(frozen=True)
class Record:
    """For a message, `first_seq` is where in the journal the search for its outcome begins."""

    device_id: str
    request_id: str
    operation: str
    payload_hash: str
    workspace_id: str
    session_id: str
    first_seq: int
    created_at: int
    updated_at: int
    status: ReceiptStatus = "pending"
    error_code: str | None = None
    error_message: str | None = None
    checkpoint: str | None = None

    def as_receipt(self) -> Receipt:
        receipt = Receipt(requestId=self.request_id, status=self.status, updatedAt=self.updated_at)
        if self.status == "accepted":
            receipt["result"] = ReceiptResult(sessionId=self.session_id)
        if self.error_code:
            receipt["error"] = ReceiptError(code=self.error_code, message=self.error_message or "")
        return receipt

    @property
    def http_status(self) -> int:
        if self.status == "accepted":
            return 201 if self.operation == "create" else 200
        return STATUS[self.error_code or ""] if self.status == "rejected" else 202


_COLUMNS = ", ".join(field.name for field in fields(Record))


@lru_cache(maxsize=4 * MAPPED_PROMPTS)
def rpc_id(device_id: str, request_id: str) -> str:
    """The id under which DSH knows a prompt. Two devices that pick the same request id do not collide."""
    digest = hashlib.sha256(encode(["dsh-mobile-prompt-v1", device_id, request_id])).hexdigest()
    return f"{digest[:8]}-{digest[8:12]}-5{digest[13:16]}-8{digest[17:20]}-{digest[20:32]}"


def find(db: sqlite3.Connection, device_id: str, request_id: str) -> Record | None:
    query = f"SELECT {_COLUMNS} FROM commands WHERE device_id = ? AND request_id = ?"
    row = db.execute(query, (device_id, request_id)).fetchone()
    return Record(**row) if row else None


def refuse_on_hold(db: sqlite3.Connection) -> None:
    if ledger.read(db).hold_reason is not None:
        raise ApiError("recovery_hold", "The computer takes no new commands until its owner has checked its records.")


def admit(db: sqlite3.Connection, record: Record) -> None:
    refuse_on_hold(db)
    values = astuple(record)
    db.execute(f"INSERT INTO commands ({_COLUMNS}) VALUES ({', '.join('?' * len(values))})", values)
    ledger.count(db, admitted=1)


def settle(db: sqlite3.Connection, record: Record, status: ReceiptStatus, error: ReceiptError | None) -> None:
    """Does nothing to a receipt that has settled before."""
    changed = db.execute(
        """UPDATE commands SET status = ?, error_code = ?, error_message = ?, updated_at = ?
        WHERE device_id = ? AND request_id = ? AND status = 'pending'""",
        (status, error and error["code"], error and error["message"], now_ms(), record.device_id, record.request_id),
    )
    if changed.rowcount:
        ledger.count(db, completed=1)


def abandon_pending(db: sqlite3.Connection) -> int:
    """An earlier process may or may not have got these to DSH, so they are never sent again."""
    changed = db.execute(
        "UPDATE commands SET status = 'uncertain', updated_at = ? WHERE status = 'pending'", [now_ms()]
    )
    if changed.rowcount:
        ledger.count(db, completed=changed.rowcount)
    return changed.rowcount


def save_checkpoint(db: sqlite3.Connection, record: Record, checkpoint: str) -> None:
    change = "UPDATE commands SET checkpoint = ? WHERE device_id = ? AND request_id = ?"
    db.execute(change, (checkpoint, record.device_id, record.request_id))


def request_ids_by_rpc_id(db: sqlite3.Connection, device_id: str, session_id: str) -> dict[str | None, str]:
    rows = db.execute(
        """SELECT request_id FROM (SELECT request_id, session_id FROM commands
        WHERE device_id = ? AND operation = 'message' ORDER BY number DESC LIMIT ?) WHERE session_id = ?""",
        (device_id, MAPPED_PROMPTS, session_id),
    )
    return {rpc_id(device_id, request_id): request_id for (request_id,) in rows}


def recently_created_sessions(db: sqlite3.Connection) -> set[str]:
    rows = db.execute(
        """SELECT session_id FROM (SELECT session_id, created_at FROM commands
        WHERE operation = 'create' AND status != 'rejected' ORDER BY number DESC LIMIT ?) WHERE created_at > ?""",
        (CREATIONS_REMEMBERED, now_ms() - CREATIONS_REMEMBERED_MS),
    )
    return {session_id for (session_id,) in rows}


def describe_recent(db: sqlite3.Connection, limit: int) -> list[dict[str, object]]:
    rows = db.execute(
        """SELECT device_id AS deviceId, request_id AS requestId, operation, workspace_id AS workspaceId,
        session_id AS sessionId, status, created_at AS createdAt, updated_at AS updatedAt
        FROM commands ORDER BY number DESC LIMIT ?""",
        (limit,),
    )
    return [dict(row) for row in rows]
