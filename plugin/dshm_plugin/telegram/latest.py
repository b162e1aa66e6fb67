"""Each topic's latest answer, kept for `/last` whatever became of its delivery."""

import sqlite3
from collections.abc import Sequence

from dshm_plugin.clock import DAY_MS
from dshm_plugin.telegram import outbox, unsent
from dshm_plugin.telegram.outbox import Topic
from dshm_plugin.telegram.parts import Part

MAX_TOPICS = 100
KEPT_MS = 30 * DAY_MS


def keep(db: sqlite3.Connection, topic: Topic, run_id: str, parts: Sequence[Part], now: int) -> None:
    db.execute("REPLACE INTO telegram_latest VALUES (?, ?, ?, ?, ?)", (*topic, run_id, now, outbox.dumps(parts)))
    expire(db, now)


def resend(db: sqlite3.Connection, topic: Topic, now: int) -> bool:
    """Queues the topic's unsent answers and its latest one. False if it has neither."""
    expire(db, now)
    had_unsent = unsent.resend(db, topic, now)
    row = db.execute("SELECT * FROM telegram_latest WHERE group_id = ? AND thread_id = ?", topic).fetchone()
    if row:
        outbox.resend(db, topic, row["run_id"], outbox.loads(row["parts"]), now)
    return had_unsent or row is not None


def expire(db: sqlite3.Connection, now: int) -> None:
    db.execute(
        """DELETE FROM telegram_latest WHERE finished_at <= ?
        OR rowid NOT IN (SELECT rowid FROM telegram_latest ORDER BY rowid DESC LIMIT ?)""",
        (now - KEPT_MS, MAX_TOPICS),
    )
