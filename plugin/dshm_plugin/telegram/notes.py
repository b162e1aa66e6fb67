"""The bot's own words, such as the reply to a command, stored until Telegram has taken them."""

import json
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass

from dshm_plugin.clock import DAY_MS
from dshm_plugin.telegram.outbox import BACKOFF_MS, GENERAL, Topic
from dshm_plugin.wire.text import encode

REFUSED_KEPT_MS = 30 * DAY_MS


@dataclass(frozen=True)
class Outgoing:
    """A button is its caption and its data. `replaces` is the id of a message to edit."""

    topic: Topic
    text: str
    is_html: bool = False
    buttons: Sequence[Sequence[tuple[str, str]]] = ()
    replaces: int | None = None


@dataclass(frozen=True)
class Note:
    number: int
    message: Outgoing
    created_at: int
    attempts: int


def tell(db: sqlite3.Connection, topic: Topic, text: str, now: int) -> None:
    post(db, Outgoing(topic, text), now)


def tell_once(db: sqlite3.Connection, topic: Topic, text: str, now: int) -> None:
    """Adds nothing while the same words wait for the same topic."""
    query = "SELECT 1 FROM telegram_notes WHERE group_id = ? AND thread_id = ? AND text = ?"
    if not db.execute(query, (*topic, text)).fetchone():
        tell(db, topic, text, now)


def post(db: sqlite3.Connection, message: Outgoing, now: int) -> None:
    db.execute(
        """INSERT INTO telegram_notes (group_id, thread_id, text, buttons, replaces, created_at, due_at)
        VALUES (?, ?, ?, ?, ?, ?, 0)""",
        (*message.topic, message.text, encode(message.buttons), message.replaces, now),
    )


def first_due(db: sqlite3.Connection, group_id: int, now: int) -> Note | None:
    query = "SELECT * FROM telegram_notes WHERE group_id = ? AND due_at <= ? ORDER BY number LIMIT 1"
    if (row := db.execute(query, (group_id, now)).fetchone()) is None:
        return None
    buttons = [[(caption, data) for caption, data in line] for line in json.loads(row["buttons"])]
    message = Outgoing(Topic(group_id, row["thread_id"]), row["text"], buttons=buttons, replaces=row["replaces"])
    return Note(row["number"], message, row["created_at"], row["attempts"])


def next_due_at(db: sqlite3.Connection, group_id: int) -> int | None:
    due_at: int | None = db.execute("SELECT min(due_at) FROM telegram_notes WHERE group_id = ?", [group_id]).fetchone()[
        0
    ]
    return due_at


def count(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT count(*) FROM telegram_notes").fetchone()[0])


def remove(db: sqlite3.Connection, note: Note) -> None:
    db.execute("DELETE FROM telegram_notes WHERE number = ?", [note.number])


def failed(db: sqlite3.Connection, note: Note, now: int) -> None:
    """It is never blocked, since it may be the only word of an answer that was."""
    due_at = now + BACKOFF_MS[min(note.attempts, len(BACKOFF_MS) - 1)]
    db.execute("UPDATE telegram_notes SET attempts = attempts + 1, due_at = ? WHERE number = ?", (due_at, note.number))


def throttled(db: sqlite3.Connection, note: Note) -> None:
    """It waits for the group's pause, and no longer."""
    db.execute("UPDATE telegram_notes SET attempts = attempts + 1 WHERE number = ?", [note.number])


def refused(db: sqlite3.Connection, note: Note, now: int) -> None:
    """General gets what a closed or deleted topic does not take. A list can be asked for again."""
    message = note.message
    if message.replaces or message.buttons or now - note.created_at > REFUSED_KEPT_MS:
        remove(db, note)
    elif message.topic.thread_id == GENERAL:
        failed(db, note, now)
    else:
        text = f"For topic {message.topic.thread_id}: {message.text}"
        db.execute("UPDATE telegram_notes SET thread_id = ?, text = ? WHERE number = ?", (GENERAL, text, note.number))
