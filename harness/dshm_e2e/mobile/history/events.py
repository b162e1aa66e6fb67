"""The kinds of thing that a history holds, apart from requests and DSH's journal."""

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import Literal

from dshm_e2e.mobile.notices import Notice


@dataclass(frozen=True)
class Action:
    """Something that the scenario did."""

    time: float
    kind: Literal["step", "fault", "cure"]
    text: str


@dataclass(frozen=True)
class Send:
    """A tap on Send. From here on the phone owes its user the result."""

    time: float
    chat_id: str
    marker: str


@dataclass(frozen=True)
class Post:
    """One call that showed or replaced a notification."""

    time: float
    notice: Notice
    chat_id: str | None


@dataclass(frozen=True)
class Start:
    time: float
    part: str
    instance: str


class State(StrEnum):
    """States of the phone or the computer in which the app owes less than usual."""

    ON_SCREEN = "the chat is on screen"
    FORCE_STOPPED = "the app is force-stopped"
    LOCKED = "the phone has not been unlocked since it booted"
    NOTIFICATIONS_OFF = "notifications are off"
    REFUSED = "the computer refuses the phone"
    ARCHIVED = "the chat is archived"
    EXPIRED = "the watches are over 24 hours old"
    DAMAGED = "a record that the app needs for watching is damaged"


@dataclass
class Spell:
    """A time during which a state held, for one chat or for all."""

    state: State
    since: float
    until: float = math.inf
    chat_id: str | None = None

    @property
    def is_over(self) -> bool:
        return self.until < math.inf

    def touches(self, chat_id: str, start: float, end: float) -> bool:
        return self.chat_id in (None, chat_id) and self.since <= end and start <= self.until
