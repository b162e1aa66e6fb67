"""Each topic's latest answer, kept for `/last` whatever became of its delivery."""

import sqlite3
from collections.abc import Sequence

from dshm_plugin.clock import DAY_MS
from dshm_plugin.telegram import outbox
from dshm_plugin.telegram.outbox import Topic
from dshm_plugin.telegram.parts import Part

MAX_TOPICS = 100
KEPT_MS = 30 * DAY_MS


def keep(
    db: sqlite3.Connection, topic: Topic, run_id: str, parts: Sequence[Part], now: int, *, was_queued: bool
) -> None:
    values = (*topic, run_id, now, was_queued, outbox.dumps(parts))
    db.execute("REPLACE INTO telegram_latest VALUES (?, ?, ?, ?, ?, ?)", values)
    expire(db, now)


def resend(db: sqlite3.Connection, topic: Topic, now: int) -> bool:
    """Whether the topic has an answer. Asking again while it is on its way adds nothing."""
    expire(db, now)
    row = db.execute("SELECT * FROM telegram_latest WHERE group_id = ? AND thread_id = ?", topic).fetchone()
    if row:
        outbox.drop_blocked_resends(db, topic)
        outbox.add(db, topic, row["run_id"], "resend", outbox.loads(row["parts"]), now)
    return row is not None


def never_queued(db: sqlite3.Connection) -> list[tuple[Topic, str]]:
    """The runs that found the outbox full."""
    rows = db.execute("SELECT group_id, thread_id, run_id FROM telegram_latest WHERE NOT was_queued ORDER BY rowid")
    return [(Topic(group_id, thread_id), run_id) for group_id, thread_id, run_id in rows]


def expire(db: sqlite3.Connection, now: int) -> None:
    db.execute(
        """DELETE FROM telegram_latest WHERE finished_at <= ?
        OR rowid NOT IN (SELECT rowid FROM telegram_latest ORDER BY rowid DESC LIMIT ?)""",
        (now - KEPT_MS, MAX_TOPICS),
    )
