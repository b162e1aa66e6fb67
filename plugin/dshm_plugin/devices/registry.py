"""The paired phones."""

import sqlite3
import uuid
from dataclasses import dataclass

from dshm_plugin.clock import now_ms
from dshm_plugin.devices.tokens import token_hash
from dshm_plugin.errors import ApiError
from dshm_plugin.rights import Rights


@dataclass(frozen=True)
class Device:
    id: str
    rights: Rights


def add(db: sqlite3.Connection, name: str, token: str, rights: Rights) -> str:
    device_id = str(uuid.uuid4())
    db.execute(
        "INSERT INTO devices VALUES (?, ?, ?, ?, ?, NULL)",
        (device_id, name, token_hash(token), rights.dumps(), now_ms()),
    )
    return device_id


def authenticate(db: sqlite3.Connection, token: str) -> Device:
    return _unrevoked(db.execute("SELECT * FROM devices WHERE token_hash = ?", (token_hash(token),)).fetchone())


def current(db: sqlite3.Connection, device_id: str) -> Device:
    """The device as it is now: the owner may have changed its rights while a request waited."""
    return _unrevoked(db.execute("SELECT * FROM devices WHERE id = ?", (device_id,)).fetchone())


def is_revoked(db: sqlite3.Connection, device_id: str) -> bool:
    return not db.execute("SELECT 1 FROM devices WHERE id = ? AND revoked_at IS NULL", (device_id,)).fetchone()


def grant(db: sqlite3.Connection, device_id: str, rights: Rights) -> bool:
    change = "UPDATE devices SET rights = ? WHERE id = ? AND revoked_at IS NULL"
    return db.execute(change, (rights.dumps(), device_id)).rowcount > 0


def revoke(db: sqlite3.Connection, device_id: str) -> bool:
    db.execute("DELETE FROM relay_grants WHERE device_id = ?", (device_id,))
    change = "UPDATE devices SET revoked_at = coalesce(revoked_at, ?) WHERE id = ?"
    return db.execute(change, (now_ms(), device_id)).rowcount > 0


def describe_all(db: sqlite3.Connection) -> list[dict[str, object]]:
    return [
        {
            "deviceId": row["id"],
            "deviceName": row["name"],
            "grants": Rights.loads(row["rights"]).as_grants(),
            "createdAt": row["created_at"],
            "revokedAt": row["revoked_at"],
        }
        for row in db.execute("SELECT * FROM devices ORDER BY rowid")
    ]


def _unrevoked(row: sqlite3.Row | None) -> Device:
    if row is None or row["revoked_at"] is not None:
        raise ApiError("unauthorized", "This phone is not paired with the computer; pair it again.")
    return Device(row["id"], Rights.loads(row["rights"]))
