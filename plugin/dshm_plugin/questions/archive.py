"""Answers that were given, kept so that a chat still shows them after a restart."""

import json
import sqlite3

from dshm_plugin.clock import DAY_MS, now_ms
from dshm_plugin.wire.responses import TimedQuestion

MAX_PER_SESSION = 20
MAX_OVERALL = 128
LIFETIME_MS = DAY_MS


def save(db: sqlite3.Connection, session_id: str, record: TimedQuestion, settled_at: int) -> None:
    db.execute(
        "INSERT OR IGNORE INTO answers VALUES (?, ?, ?, ?)",
        (session_id, record["callId"], settled_at, json.dumps(record)),
    )
    db.execute(
        """DELETE FROM answers WHERE rowid IN
        (SELECT rowid FROM answers WHERE session_id = ? ORDER BY settled_at DESC, rowid DESC LIMIT -1 OFFSET ?)""",
        (session_id, MAX_PER_SESSION),
    )
    db.execute(
        """DELETE FROM answers WHERE settled_at <= ? OR rowid IN
        (SELECT rowid FROM answers ORDER BY settled_at DESC, rowid DESC LIMIT -1 OFFSET ?)""",
        (now_ms() - LIFETIME_MS, MAX_OVERALL),
    )


def load(db: sqlite3.Connection, session_id: str) -> list[TimedQuestion]:
    """Oldest first. A record without `askedAt` takes the time of its answer."""
    query = "SELECT record, settled_at FROM answers WHERE session_id = ? AND settled_at > ? ORDER BY settled_at, rowid"
    rows = db.execute(query, (session_id, now_ms() - LIFETIME_MS))
    return [{"askedAt": row["settled_at"]} | json.loads(row["record"]) for row in rows]
