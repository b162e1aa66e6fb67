"""Which chat each topic talks to, and which prompts still owe a topic their answer."""

import sqlite3
from collections.abc import Iterable
from dataclasses import dataclass

from dshm_plugin.state import receipts
from dshm_plugin.state.receipts import Record
from dshm_plugin.telegram.outbox import Topic

# Receipts and rights belong to devices, and the whole channel counts as one.
DEVICE_ID = "telegram"


@dataclass(frozen=True)
class Binding:
    """`message_id` is of the message that made it. The chat is made in DSH by its first prompt."""

    workspace_id: str
    session_id: str
    message_id: int


@dataclass(frozen=True)
class Watch:
    """`announced` names the questions and approvals that the topic has been told of."""

    run_id: str
    topic: Topic
    was_warned: bool
    record: Record
    announced: frozenset[str]

    @property
    def is_copy(self) -> bool:
        return self.record.device_id != DEVICE_ID


def binding(db: sqlite3.Connection, topic: Topic) -> Binding | None:
    query = "SELECT workspace_id, session_id, message_id FROM telegram_topics WHERE group_id = ? AND thread_id = ?"
    return Binding(**row) if (row := db.execute(query, topic).fetchone()) else None


def bind(db: sqlite3.Connection, topic: Topic, chat: Binding) -> bool:
    """False if this message or a later one has bound the topic already, as when an update comes again."""
    changed = db.execute(
        """INSERT INTO telegram_topics VALUES (?, ?, ?, ?, ?) ON CONFLICT DO UPDATE
        SET workspace_id = excluded.workspace_id, session_id = excluded.session_id, message_id = excluded.message_id
        WHERE message_id < excluded.message_id""",
        (*topic, chat.workspace_id, chat.session_id, chat.message_id),
    )
    return changed.rowcount > 0


def topic_of(db: sqlite3.Connection, session_id: str) -> Topic | None:
    query = "SELECT group_id, thread_id FROM telegram_topics WHERE session_id = ?"
    return Topic(*row) if (row := db.execute(query, [session_id]).fetchone()) else None


def begin(db: sqlite3.Connection, record: Record, topic: Topic) -> None:
    """A run is known by the id that its prompt has in DSH."""
    run_id = receipts.rpc_id(record.device_id, record.request_id)
    values = (run_id, *topic, record.device_id, record.request_id)
    db.execute("INSERT INTO telegram_watches VALUES (?, ?, ?, ?, ?, FALSE)", values)


def unfinished(db: sqlite3.Connection) -> list[Watch]:
    """Oldest first."""
    announced = "SELECT awaited FROM telegram_announced WHERE run_id = ?"
    return [
        Watch(
            row["run_id"],
            Topic(row["group_id"], row["thread_id"]),
            bool(row["was_warned"]),
            record,
            frozenset(key for (key,) in db.execute(announced, [row["run_id"]])),
        )
        for row in db.execute("SELECT * FROM telegram_watches ORDER BY rowid").fetchall()
        if (record := receipts.find(db, row["device_id"], row["request_id"]))
    ]


def note_warning(db: sqlite3.Connection, watch: Watch) -> bool:
    change = "UPDATE telegram_watches SET was_warned = TRUE WHERE run_id = ?"
    return db.execute(change, [watch.run_id]).rowcount > 0


def note_announced(db: sqlite3.Connection, watch: Watch, awaited: Iterable[str]) -> bool:
    """False if nothing was new, or the watch has ended."""
    change = "INSERT OR IGNORE INTO telegram_announced SELECT run_id, ? FROM telegram_watches WHERE run_id = ?"
    return db.executemany(change, [(key, watch.run_id) for key in awaited]).rowcount > 0


def end(db: sqlite3.Connection, watch: Watch) -> bool:
    """False if the owner has turned the channel off meanwhile."""
    db.execute("DELETE FROM telegram_announced WHERE run_id = ?", [watch.run_id])
    return db.execute("DELETE FROM telegram_watches WHERE run_id = ?", [watch.run_id]).rowcount > 0
