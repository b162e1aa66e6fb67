"""The bot's calls, and the messages that they posted."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from dshm_e2e.core import Event, Line, Mark, Tone
from dshm_e2e.mobile.telegram import detection

LABEL_CHARACTERS = 8
SHOWN_CHARACTERS = 60

_LABELLED = re.compile(r"Run ([0-9a-f]{8}) · part (\d+)/(\d+)\n(.*)", re.DOTALL)


class Place(NamedTuple):
    """Thread 0 is General."""

    group_id: int
    thread_id: int


class AnswerPart(NamedTuple):
    run: str
    number: int
    of: int
    body: str


@dataclass(frozen=True)
class Message:
    """As a member of the group sees it."""

    id: int = field(repr=False)
    place: Place = field(repr=False)
    text: str
    entities: list[dict[str, Any]] = field(default_factory=list, repr=False)
    buttons: dict[str, str] = field(default_factory=dict, repr=False)
    """From each caption to its data."""

    @classmethod
    def of(cls, sent: dict[str, Any]) -> Self:
        rows = sent.get("reply_markup", {}).get("inline_keyboard", [])
        place = Place(sent["chat"]["id"], sent.get("message_thread_id", 0))
        buttons = {button["text"]: button["callback_data"] for row in rows for button in row}
        return cls(sent["message_id"], place, sent["text"], sent["entities"], buttons)

    @property
    def part(self) -> AnswerPart | None:
        found = _LABELLED.fullmatch(self.text)
        return AnswerPart(found[1], int(found[2]), int(found[3]), found[4]) if found else None

    def styled(self) -> list[tuple[str, str]]:
        """Each piece of the bot's formatting: its type, and the text that it covers."""
        return [(kind, text) for kind, text in self._covered() if kind not in detection.TYPES]

    def links(self) -> list[str]:
        """What Telegram has made tappable by itself: addresses, mentions, commands and hashtags."""
        return [text for kind, text in self._covered() if kind in detection.TYPES]

    def _covered(self) -> list[tuple[str, str]]:
        units = self.text.encode("utf-16-le")
        return [(e["type"], units[2 * e["offset"] :][: 2 * e["length"]].decode("utf-16-le")) for e in self.entities]


class BotCall(Event):
    """`status` is None while no reply has left; `result` is there once the call has had its effect."""

    number: int
    method: str
    parameters: dict[str, str] = field(repr=False)
    ended: float | None = None
    status: int | None = None
    description: str = ""
    result: Any = field(default=None, repr=False)
    trap: int | None = None

    @property
    def writes(self) -> bool:
        return self.method in ("sendMessage", "editMessageText")

    @property
    def message(self) -> Message | None:
        return Message.of(self.result) if self.writes and self.result else None

    def lines(self) -> Iterator[Line]:
        if self.method == "getUpdates" and self.ended and self.result:
            updates = ", ".join(str(each["update_id"]) for each in self.result)
            yield Line(self.ended, "telegram", f"the bot got updates {updates}")
        elif "text" in self.parameters:
            text = (self.message.text if self.message else self.parameters["text"])[:SHOWN_CHARACTERS]
            status = self.status or ("taken, but no reply" if self.result else "no reply")
            yield Line(self.time, "telegram", f"{self.method} {text!r}: {status} {self.description}".rstrip())

    def marks(self, now: float) -> Iterator[Mark]:
        part = self.message and self.message.part
        name = f"part {part.number}/{part.of}" if part else "note" if self.message else "send"
        if self.writes and self.status == 200:
            yield Mark("Telegram", name, "good" if part else "plain", self.time, self.ended, routine=not part)
        elif self.writes:
            tone: Tone = "notable" if self.status else "bad"
            yield Mark("Telegram", f"{name}: {self.status or 'no reply'}", tone, self.time, self.ended)


def posted(calls: Iterable[BotCall]) -> list[Message]:
    """In the order of their arrival. An edited message is there once for each of its texts."""
    return [call.message for call in sorted(calls, key=lambda call: call.ended or 0) if call.message]
