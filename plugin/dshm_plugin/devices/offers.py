"""One-use offers to pair, and the relay grants that go with them."""

import sqlite3
import uuid

from dshm_plugin.clock import DAY_MS, now_ms
from dshm_plugin.devices import registry
from dshm_plugin.devices.tokens import new_token, token_hash
from dshm_plugin.errors import ApiError, OwnerError
from dshm_plugin.rights import Rights
from dshm_plugin.wire.responses import Pairing, RelayAccess

MAX_OPEN_RELAY_OFFERS = 16
MAX_RELAY_DEVICES = 16
MAX_GRANTS = 64
DEVICE_GRANT_MS = 365 * DAY_MS


def offer(db: sqlite3.Connection, rights: Rights, expires_at: int, access_id: str | None = None) -> str:
    """Returns the pairing token."""
    db.execute("DELETE FROM offers WHERE expires_at <= ?", (now_ms(),))
    token = new_token()
    db.execute("INSERT INTO offers VALUES (?, ?, ?, ?)", (token_hash(token), rights.dumps(), expires_at, access_id))
    return token


def offer_by_relay(db: sqlite3.Connection, rights: Rights, expires_at: int) -> tuple[str, RelayAccess]:
    query = "SELECT count(*) FROM offers WHERE access_id IS NOT NULL AND expires_at > ?"
    if db.execute(query, (now_ms(),)).fetchone()[0] >= MAX_OPEN_RELAY_OFFERS:
        message = f"{MAX_OPEN_RELAY_OFFERS} relay invitations are open. Use one, or wait until one expires."
        raise OwnerError("rate_limited", message)
    access = _grant(db, None, expires_at)
    return offer(db, rights, expires_at, access["accessId"]), access


def withdraw(db: sqlite3.Connection, token: str) -> None:
    digest = token_hash(token)
    db.execute(
        "DELETE FROM relay_grants WHERE access_id = (SELECT access_id FROM offers WHERE token_hash = ?)", [digest]
    )
    db.execute("DELETE FROM offers WHERE token_hash = ?", [digest])


def redeem(db: sqlite3.Connection, token: str, device_name: str, host_name: str) -> Pairing:
    query = "SELECT * FROM offers WHERE token_hash = ? AND expires_at > ?"
    if (found := db.execute(query, (token_hash(token), now_ms())).fetchone()) is None:
        raise ApiError("unauthorized", "The invitation is unknown, used or expired; make a new one.")
    db.execute("DELETE FROM offers WHERE token_hash = ?", (found["token_hash"],))
    device_token = new_token()
    device_id = registry.add(db, device_name, device_token, Rights.loads(found["rights"]))
    pairing = Pairing(deviceId=device_id, deviceToken=device_token, hostName=host_name, protocolVersion=1)
    if found["access_id"]:
        pairing["relayAccess"] = _grant_device(db, device_id)
    return pairing


def live_grants(db: sqlite3.Connection) -> list[sqlite3.Row]:
    """If there are more than a relay takes, those of invitations that are already used give way."""
    return db.execute(
        """SELECT * FROM relay_grants WHERE expires_at > ?
        ORDER BY device_id IS NULL, NOT EXISTS (SELECT 1 FROM offers WHERE access_id = relay_grants.access_id),
            rowid DESC LIMIT ?""",
        (now_ms(), MAX_GRANTS),
    ).fetchall()


def _grant_device(db: sqlite3.Connection, device_id: str) -> RelayAccess:
    if sum(grant["device_id"] is not None for grant in live_grants(db)) >= MAX_RELAY_DEVICES:
        raise ApiError("rate_limited", f"{MAX_RELAY_DEVICES} phones already use the relay; revoke one on the computer.")
    return _grant(db, device_id, now_ms() + DEVICE_GRANT_MS)


def _grant(db: sqlite3.Connection, device_id: str | None, expires_at: int) -> RelayAccess:
    db.execute("DELETE FROM relay_grants WHERE expires_at <= ?", (now_ms(),))
    access = RelayAccess(accessId=str(uuid.uuid4()), accessToken=new_token(), expiresAt=expires_at)
    db.execute(
        "INSERT INTO relay_grants VALUES (?, ?, ?, ?)",
        (access["accessId"], token_hash(access["accessToken"]), device_id, expires_at),
    )
    return access
