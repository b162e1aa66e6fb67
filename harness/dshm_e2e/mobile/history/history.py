"""One scenario's history."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from dshm_e2e.mobile.history.events import Action, Post, Send, Spell, Start, State
from dshm_e2e.mobile.history.exchanges import Exchange
from dshm_e2e.mobile.history.prompts import Prompt, read_prompts
from dshm_e2e.mobile.notices import Notice
from dshm_e2e.mobile.telegram.record import TelegramRecord


@dataclass
class History:
    began: float = 0
    taken: float = 0
    actions: list[Action] = field(default_factory=list)
    sends: list[Send] = field(default_factory=list)
    spells: list[Spell] = field(default_factory=list)
    app_deaths: list[float] = field(default_factory=list)
    unasked_exits: list[str] = field(default_factory=list)
    starts: list[Start] = field(default_factory=list)
    exchanges: list[Exchange] = field(default_factory=list)
    journals: dict[str, list[dict[str, Any]]] = field(default_factory=dict)
    posts: list[Post] = field(default_factory=list)
    telegram: TelegramRecord | None = None

    # How things stood when the history was taken.
    shade: list[Notice] = field(default_factory=list)
    app_services: list[str] = field(default_factory=list)
    logs: dict[str, str] = field(default_factory=dict)
    secrets: set[str] = field(default_factory=set)
    thumbnails: dict[str, bytes] = field(default_factory=dict)
    """Of uploaded and of stored images, by the SHA-256 of their bytes."""

    @cached_property
    def prompts(self) -> dict[str, Prompt]:
        """Every marked prompt that reached DSH, the desktop's too."""
        chats = (read_prompts(chat_id, journal) for chat_id, journal in self.journals.items())
        return {marker: prompt for prompts in chats for marker, prompt in prompts.items()}

    def sent_prompts(self) -> Iterator[Prompt]:
        """Those that came from the phone."""
        return (self.prompts[send.marker] for send in self.sends if send.marker in self.prompts)

    def request_ids(self, marker: str) -> set[str]:
        return {exchange.request_id for exchange in self.exchanges if exchange.carries(marker)}

    def receipts(self, request_id: str) -> list[str]:
        return [e.receipt for e in self.exchanges if e.receipt and e.request_id == request_id]

    def held(self, states: set[State], chat_id: str, start: float, end: float) -> bool:
        """Whether any of these states held at some moment from `start` to `end`."""
        return any(spell.state in states and spell.touches(chat_id, start, end) for spell in self.spells)
