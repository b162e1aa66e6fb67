"""What a history holds about Telegram."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

from dshm_e2e.mobile.telegram import detection

LABEL_CHARACTERS = 8
SHOWN_CHARACTERS = 60

_LABELLED = re.compile(r"Run ([0-9a-f]{8}) · part (\d+)/(\d+)\n(.*)", re.DOTALL)


class Place(NamedTuple):
    """Thread 0 is General."""

    group_id: int
    thread_id: int


class Part(NamedTuple):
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
    def part(self) -> Part | None:
        found = _LABELLED.fullmatch(self.text)
        return Part(found[1], int(found[2]), int(found[3]), found[4]) if found else None

    def styled(self) -> list[tuple[str, str]]:
        """Each piece of the bot's formatting: its type, and the text that it covers."""
        return [(kind, text) for kind, text in self._covered() if kind not in detection.TYPES]

    def links(self) -> list[str]:
        """What Telegram has made tappable by itself: addresses, mentions, commands and hashtags."""
        return [text for kind, text in self._covered() if kind in detection.TYPES]

    def _covered(self) -> list[tuple[str, str]]:
        units = self.text.encode("utf-16-le")
        return [(e["type"], units[2 * e["offset"] :][: 2 * e["length"]].decode("utf-16-le")) for e in self.entities]


@dataclass(frozen=True)
class BotCall:
    """`status` is None while no reply has left; `result` is there once the call has had its effect."""

    number: int
    time: float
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


@dataclass
class TelegramRecord:
    calls: list[BotCall] = field(default_factory=list)
    owed: dict[str, Place] = field(default_factory=dict)
    """Where the answer to each marked prompt belongs."""
    blocked: set[str] = field(default_factory=set)
    """The runs that the owner is shown as blocked."""
    deleted: set[str] = field(default_factory=set)
    """The runs that an allowed user deleted from the outbox."""

    def messages(self) -> list[Message]:
        """In the order of their arrival. An edited message is there once for each of its texts."""
        return [call.message for call in sorted(self.calls, key=lambda call: call.ended or 0) if call.message]

    def lines(self) -> Iterator[tuple[float, str]]:
        for call in self.calls:
            if call.method == "getUpdates" and call.ended and call.result:
                yield call.ended, f"the bot got updates {', '.join(str(each['update_id']) for each in call.result)}"
            elif "text" in call.parameters:
                text = (call.message.text if call.message else call.parameters["text"])[:SHOWN_CHARACTERS]
                unanswered = "taken, but no reply" if call.result else "no reply"
                yield call.time, f"{call.method} {text!r}: {call.status or unanswered} {call.description}".rstrip()
