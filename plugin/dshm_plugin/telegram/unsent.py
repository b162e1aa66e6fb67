"""Undelivered answers outside the outbox: those that found it full, and those that were in it for too long.

`/last` sends them. None leaves without a note to the group.
"""

import sqlite3
from collections.abc import Sequence

from dshm_plugin.clock import DAY_MS
from dshm_plugin.telegram import notes, outbox
from dshm_plugin.telegram.outbox import Topic
from dshm_plugin.telegram.parts import Part, label

KEPT_MS = 30 * DAY_MS
EXPIRED = "was not delivered in seven days, and has left the outbox. For 30 days, /last in its topic sends it."
DROPPED = "was never delivered, and the bot keeps it no longer. The answer is in the chat on the computer."


def keep(
    db: sqlite3.Connection, topic: Topic, run_id: str, parts: Sequence[Part], now: int, *, wants_room: bool
) -> None:
    values = (run_id, *topic, now, wants_room, outbox.dumps(parts))
    db.execute("INSERT OR IGNORE INTO telegram_unsent VALUES (?, ?, ?, ?, ?, ?)", values)


def runs(db: sqlite3.Connection) -> list[tuple[Topic, str]]:
    """Of every group, oldest first."""
    rows = db.execute("SELECT group_id, thread_id, run_id FROM telegram_unsent ORDER BY rowid")
    return [(Topic(group_id, thread_id), run_id) for group_id, thread_id, run_id in rows]


def resend(db: sqlite3.Connection, topic: Topic, now: int) -> bool:
    """Whether the topic had any."""
    query = "SELECT run_id, parts FROM telegram_unsent WHERE group_id = ? AND thread_id = ? ORDER BY rowid"
    rows = db.execute(query, topic).fetchall()
    for run_id, parts in rows:
        outbox.resend(db, topic, run_id, outbox.loads(parts), now)
        _remove(db, run_id)
    return bool(rows)


def tidy(db: sqlite3.Connection, group_id: int, now: int) -> None:
    """Takes out what is too old, and fills the room that the outbox has with answers of this group."""
    for entry in outbox.take_expired(db, now):
        if entry.kind == "warning":
            notes.tell(db, entry.topic, entry.parts[0].text, now)
        else:
            keep(db, entry.topic, entry.run_id, entry.parts, now, wants_room=False)
            report(db, group_id, entry.topic, entry.run_id, EXPIRED, now)
    overdue = "SELECT run_id, group_id, thread_id FROM telegram_unsent WHERE kept_at <= ? ORDER BY rowid"
    for run_id, *place in db.execute(overdue, [now - KEPT_MS]).fetchall():
        _remove(db, run_id)
        report(db, group_id, Topic(*place), run_id, DROPPED, now)
    oldest = "SELECT * FROM telegram_unsent WHERE wants_room AND group_id = ? ORDER BY rowid LIMIT 1"
    while row := db.execute(oldest, [group_id]).fetchone():
        topic, parts = Topic(group_id, row["thread_id"]), outbox.loads(row["parts"])
        if outbox.add(db, topic, row["run_id"], "answer", parts, now) == "full":
            break
        _remove(db, row["run_id"])


def report(db: sqlite3.Connection, group_id: int, topic: Topic, run_id: str, fate: str, now: int) -> None:
    """The bot writes only to the current group, so that one hears of another's answers."""
    if topic.group_id == group_id:
        notes.tell_once(db, topic, f"Run {label(run_id)} {fate}", now)
    else:
        text = f"Run {label(run_id)}, of the group {topic.group_id}, {fate}"
        notes.tell_once(db, Topic(group_id, outbox.GENERAL), text, now)


def _remove(db: sqlite3.Connection, run_id: str) -> None:
    db.execute("DELETE FROM telegram_unsent WHERE run_id = ?", [run_id])
