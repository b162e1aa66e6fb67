"""The rules of the outbox. Each function is part of one transaction, and is told the time."""

import json
import sqlite3
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

from dshm_plugin.clock import DAY_MS
from dshm_plugin.telegram.parts import Part
from dshm_plugin.wire.text import MIB, encode

MAX_ENTRIES = 50
MAX_BYTES = 8 * MIB
KEPT_MS = 7 * DAY_MS
LEASE_MS = 60_000
BACKOFF_MS = (5_000, 15_000, 30_000, 60_000, 120_000, 300_000, 600_000)
MAX_ATTEMPTS = len(BACKOFF_MS) + 1
# Telegram rounds `retry_after` to seconds.
PAUSE_MARGIN_MS = 1_000
GENERAL = 0

# Only a database of format 2 brings warnings with it. A new one is a note.
type Kind = Literal["answer", "resend", "warning"]
type State = Literal["waiting", "leased", "exhausted", "rejected"]
type OnSettled = Callable[[Entry], None]
"""Called within the transaction in which an entry is delivered or deleted."""


class Topic(NamedTuple):
    group_id: int
    thread_id: int


class Refused(Exception):
    """The message is for the person who pressed the button."""


class Stale(Refused):
    def __init__(self) -> None:
        super().__init__("That entry has changed since the list was shown. Nothing was done.")


@dataclass(frozen=True)
class Entry:
    """`next_part` counts from 0. For a leased entry, `due_at` is the end of the lease."""

    number: int
    group_id: int
    thread_id: int
    run_id: str
    kind: Kind
    parts: Sequence[Part]
    finished_at: int
    due_at: int
    next_part: int
    attempts: int
    revision: int
    state: State
    reason: str | None

    @property
    def topic(self) -> Topic:
        return Topic(self.group_id, self.thread_id)

    @property
    def is_blocked(self) -> bool:
        return self.state in ("exhausted", "rejected")

    @property
    def is_delivered(self) -> bool:
        return self.next_part == len(self.parts)

    def is_leased(self, now: int) -> bool:
        return self.state == "leased" and now < self.due_at


def dumps(parts: Sequence[Part]) -> bytes:
    return encode(parts)


def loads(stored: bytes) -> list[Part]:
    return [Part(*each) for each in json.loads(stored)]


def add(
    db: sqlite3.Connection, topic: Topic, run_id: str, kind: Kind, parts: Sequence[Part], now: int
) -> Literal["queued", "duplicate", "full"]:
    """A resend needs no room, since it is the only way to an answer that found none."""
    if db.execute("SELECT 1 FROM telegram_outbox WHERE run_id = ? AND kind = ?", (run_id, kind)).fetchone():
        return "duplicate"
    stored = dumps(parts)
    usage = "SELECT count(*), total(length(parts)) FROM telegram_outbox WHERE kind != 'resend'"
    count, size_bytes = db.execute(usage).fetchone()
    if kind != "resend" and (count >= MAX_ENTRIES or size_bytes + len(stored) > MAX_BYTES):
        return "full"
    db.execute(
        """INSERT INTO telegram_outbox (group_id, thread_id, run_id, kind, parts, finished_at, due_at)
        VALUES (?, ?, ?, ?, ?, ?, ?)""",
        (*topic, run_id, kind, stored, now, now),
    )
    return "queued"


def resend(db: sqlite3.Connection, topic: Topic, run_id: str, parts: Sequence[Part], now: int) -> None:
    """Takes the place of the run's blocked resend, and adds nothing to one that is on its way."""
    blocked = "DELETE FROM telegram_outbox WHERE run_id = ? AND kind = 'resend' AND state IN ('exhausted', 'rejected')"
    db.execute(blocked, [run_id])
    add(db, topic, run_id, "resend", parts, now)


def entries(db: sqlite3.Connection) -> list[Entry]:
    """Of every group, oldest first."""
    return list(map(_entry, db.execute("SELECT * FROM telegram_outbox ORDER BY number")))


def take_expired(db: sqlite3.Connection, now: int) -> list[Entry]:
    query = "SELECT * FROM telegram_outbox WHERE finished_at <= ? ORDER BY number"
    expired = list(map(_entry, db.execute(query, [now - KEPT_MS])))
    for entry in expired:
        _remove(db, entry)
    return expired


def next_due_at(db: sqlite3.Connection, group_id: int) -> int | None:
    query = "SELECT min(due_at) FROM telegram_outbox WHERE group_id = ? AND state IN ('waiting', 'leased')"
    due_at: int | None = db.execute(query, [group_id]).fetchone()[0]
    return due_at


def lease(db: sqlite3.Connection, group_id: int, now: int) -> Entry | None:
    """Takes the entry whose turn it is. One whose last attempt ended in a crash comes back blocked."""
    row = db.execute(
        """SELECT * FROM telegram_outbox WHERE group_id = ? AND state IN ('waiting', 'leased') AND due_at <= ?
        ORDER BY due_at, number LIMIT 1""",
        (group_id, now),
    ).fetchone()
    if row is None:
        return None
    if (entry := _entry(row)).attempts >= MAX_ATTEMPTS:
        return _save(db, replace(entry, state="exhausted", reason="The plugin stopped while it was sending."))
    return _save(db, replace(entry, state="leased", attempts=entry.attempts + 1, due_at=now + LEASE_MS))


def delivered(db: sqlite3.Connection, entry: Entry) -> Entry:
    after = _save(db, replace(_ready(entry), next_part=entry.next_part + 1, attempts=0, reason=None))
    if after.is_delivered:
        _remove(db, after)
    return after


def failed(db: sqlite3.Connection, entry: Entry, reason: str, now: int) -> Entry:
    if entry.attempts >= MAX_ATTEMPTS:
        return _save(db, replace(entry, state="exhausted", reason=reason))
    return _save(db, replace(entry, state="waiting", due_at=now + BACKOFF_MS[entry.attempts - 1], reason=reason))


def throttled(db: sqlite3.Connection, entry: Entry, reason: str) -> Entry:
    """It waits for the group's pause, and no longer."""
    state: State = "exhausted" if entry.attempts >= MAX_ATTEMPTS else "waiting"
    return _save(db, replace(_ready(entry), state=state, reason=reason))


def made_plain(db: sqlite3.Connection, entry: Entry) -> Entry:
    """The attempt is given back, since the next lease goes on with it."""
    parts = [part.as_plain() if index == entry.next_part else part for index, part in enumerate(entry.parts)]
    after = _save(db, replace(_ready(entry), parts=parts, attempts=entry.attempts - 1))
    db.execute("UPDATE telegram_outbox SET parts = ? WHERE number = ?", (dumps(parts), entry.number))
    return after


def rejected(db: sqlite3.Connection, entry: Entry, reason: str) -> Entry:
    return _save(db, replace(entry, state="rejected", reason=reason))


def retry(db: sqlite3.Connection, group_id: int, number: int, revision: int) -> Entry:
    if not (entry := _as_seen(db, group_id, number, revision)).is_blocked:
        raise Refused("That entry is not blocked. It will be sent without a retry.")
    return _save(db, replace(_ready(entry), attempts=0, reason=None))


def delete(db: sqlite3.Connection, group_id: int, number: int, revision: int, now: int) -> Entry:
    if (entry := _as_seen(db, group_id, number, revision)).is_leased(now):
        raise Refused("That entry is being sent. Try again in a minute.")
    _remove(db, entry)
    return entry


def pause(db: sqlite3.Connection, group_id: int, retry_after_ms: int, now: int) -> None:
    db.execute(
        "INSERT INTO telegram_pauses VALUES (?, ?) ON CONFLICT DO UPDATE SET until = max(until, excluded.until)",
        (group_id, now + retry_after_ms + PAUSE_MARGIN_MS),
    )


def paused_until(db: sqlite3.Connection, group_id: int) -> int:
    row = db.execute("SELECT until FROM telegram_pauses WHERE group_id = ?", [group_id]).fetchone()
    return int(row["until"]) if row else 0


def _ready(entry: Entry) -> Entry:
    """Due since it was queued, so that a newer answer does not get between its parts."""
    return replace(entry, state="waiting", due_at=entry.finished_at)


def _as_seen(db: sqlite3.Connection, group_id: int, number: int, revision: int) -> Entry:
    query = "SELECT * FROM telegram_outbox WHERE group_id = ? AND number = ? AND revision = ?"
    if (row := db.execute(query, (group_id, number, revision)).fetchone()) is None:
        raise Stale
    return _entry(row)


def _save(db: sqlite3.Connection, entry: Entry) -> Entry:
    changed = db.execute(
        """UPDATE telegram_outbox SET revision = revision + 1, due_at = :due_at, next_part = :next_part,
        attempts = :attempts, state = :state, reason = :reason WHERE number = :number AND revision = :revision""",
        vars(entry),
    )
    if not changed.rowcount:
        raise Stale
    return replace(entry, revision=entry.revision + 1)


def _remove(db: sqlite3.Connection, entry: Entry) -> None:
    db.execute("DELETE FROM telegram_outbox WHERE number = ?", [entry.number])


def _entry(row: sqlite3.Row) -> Entry:
    return Entry(**{**row, "parts": loads(row["parts"])})
