"""What `/outbox` shows, and what its buttons do."""

import math
import re
import sqlite3
from dataclasses import astuple, dataclass
from typing import Self

from dshm_plugin.telegram import outbox, unsent
from dshm_plugin.telegram.notes import Outgoing
from dshm_plugin.telegram.outbox import Entry, Topic
from dshm_plugin.telegram.parts import label

PAGE_ENTRIES = 5
FORMAT_VERSION = 1
KINDS = {"answer": "", "resend": " (/last)", "warning": " (warning)"}


@dataclass(frozen=True)
class Button:
    """It names its list's topic and page, since Telegram does not give the bot an old message."""

    action: str
    thread_id: int
    page: int
    number: int = 0
    revision: int = 0

    def dumps(self) -> str:
        return ":".join(map(str, (FORMAT_VERSION, *astuple(self))))

    @classmethod
    def loads(cls, data: str) -> Self | None:
        found = re.fullmatch(f"{FORMAT_VERSION}:(retry|delete|page)" + 4 * ":([0-9]{1,18})", data)
        return cls(found[1], *map(int, found.groups()[1:])) if found else None


def page(db: sqlite3.Connection, topic: Topic, wanted: int, now: int) -> Outgoing:
    """General lists every topic, since a deleted one can no longer be asked."""
    is_general = topic.thread_id == outbox.GENERAL

    def is_listed(place: Topic) -> bool:
        return place.group_id == topic.group_id if is_general else place == topic

    entries = [each for each in outbox.entries(db) if is_listed(each.topic)]
    outside = sum(is_listed(place) for place, _ in unsent.runs(db))
    more = [f"Undelivered answers outside the outbox: {outside}. /last in a topic sends its own."] if outside else []
    if not entries:
        nothing = "The outbox is empty." if is_general else "The outbox has nothing for this topic."
        return Outgoing(topic, "\n".join([nothing, *more]))
    pages = math.ceil(len(entries) / PAGE_ENTRIES)
    at = min(wanted, pages - 1)
    shown = entries[at * PAGE_ENTRIES :][:PAGE_ENTRIES]
    lines = [f"Outbox, page {at + 1}/{pages}", *(_line(each, topic, now) for each in shown), *more]
    turns = [("‹ Previous", at - 1), ("Refresh", at), ("Next ›", at + 1)]
    last_row = [(caption, Button("page", topic.thread_id, to).dumps()) for caption, to in turns if 0 <= to < pages]
    return Outgoing(topic, "\n".join(lines), buttons=[*(_buttons(each, topic, at) for each in shown), last_row])


def press(db: sqlite3.Connection, group_id: int, button: Button, now: int, on_settled: outbox.OnSettled) -> str:
    """Returns what to tell the person who pressed it."""
    try:
        if button.action == "retry":
            return f"Run {label(outbox.retry(db, group_id, button.number, button.revision).run_id)} will be retried."
        if button.action == "delete":
            entry = outbox.delete(db, group_id, button.number, button.revision, now)
            on_settled(entry)
            return f"Run {label(entry.run_id)} is deleted."
    except outbox.Refused as refusal:
        return str(refusal)
    return ""


def _line(entry: Entry, asking: Topic, now: int) -> str:
    if entry.is_blocked:
        state = f"blocked, {entry.state}: {entry.reason}"
    elif entry.is_leased(now):
        state = "being sent"
    else:
        state = f"waiting, after {entry.attempts} of {outbox.MAX_ATTEMPTS} attempts" if entry.attempts else "waiting"
    where = "" if entry.topic == asking else f" in topic {entry.thread_id}"
    return f"{label(entry.run_id)}{KINDS[entry.kind]}{where} · part {entry.next_part + 1}/{len(entry.parts)} · {state}"


def _buttons(entry: Entry, topic: Topic, at: int) -> list[tuple[str, str]]:
    return [
        (
            f"{action.title()} {label(entry.run_id)}{KINDS[entry.kind]}",
            Button(action, topic.thread_id, at, entry.number, entry.revision).dumps(),
        )
        for action in (("retry", "delete") if entry.is_blocked else ("delete",))
    ]
