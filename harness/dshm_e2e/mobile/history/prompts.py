"""What became of each marked prompt, by DSH's journal alone.

This is the truth that the plugin's and the app's accounts are judged against, so it shares no code with them.
"""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

from dshm_e2e.mobile.dsh.markers import MARKER

type Ending = Literal["completed", "failed", "stopped"]


@dataclass
class Wait:
    """A question or an approval that a turn waited for."""

    opened: float
    closed: float | None = None


@dataclass
class Turn:
    number: int
    started: float
    ended: float | None = None
    ending: Ending | None = None
    waits: dict[str, Wait] = field(default_factory=dict)

    @property
    def is_waiting(self) -> bool:
        return any(wait.closed is None for wait in self.waits.values())


@dataclass
class Prompt:
    marker: str
    chat_id: str
    entered: float
    item_id: str
    parts: list[dict[str, Any]] = field(repr=False)
    runs: int = 0
    turn: Turn | None = None
    deleted: float | None = None

    @property
    def state(self) -> Literal["queued", "deleted", "running", "waiting"] | Ending:
        if self.turn is None:
            return "queued" if self.deleted is None else "deleted"
        return self.turn.ending or ("waiting" if self.turn.is_waiting else "running")

    @property
    def is_over(self) -> bool:
        return self.state not in ("queued", "running", "waiting")

    @property
    def attachments(self) -> list[dict[str, Any]]:
        return [part for part in self.parts if "attachment" in part]


def read_prompts(chat_id: str, journal: Iterable[dict[str, Any]]) -> dict[str, Prompt]:
    """By marker, in the order in which they entered the inbox."""
    reader = _Reader(chat_id)
    for event in journal:
        reader.read(event["type"], event["time"] / 1000, event["data"])
    return reader.prompts


def marker_in(message: dict[str, Any]) -> str | None:
    """DSH's own context also arrives as user messages, and may quote a prompt."""
    if message.get("source", {}).get("kind") != "user":
        return None
    found = re.search(MARKER, " ".join(part.get("text", "") for part in message["content"]))
    return found[0] if found else None


def _ending(reason: dict[str, Any]) -> Ending:
    if reason["kind"] == "aborted" and reason.get("reason", {}).get("kind") == "user":
        return "stopped"
    return "completed" if reason["kind"] == "completed" else "failed"


class _Reader:
    def __init__(self, chat_id: str) -> None:
        self.prompts: dict[str, Prompt] = {}
        self._chat_id = chat_id
        self._inboxes: defaultdict[str, list[Prompt | None]] = defaultdict(list)
        self._turn = Turn(0, 0)

    def read(self, kind: str, time: float, data: dict[str, Any]) -> None:
        match kind, data:
            case "agent/inbox/spliced", _:
                self._splice(time, data)
            case "turn/start", {"turn": number}:
                self._turn = Turn(number, time)
            case "user/message", _ if marker := marker_in(data):
                prompt = self.prompts.get(marker) or self._enter(marker, time, data)
                prompt.runs += 1
                prompt.turn = self._turn
            case ("approval/asked", {"id": key}) | ("tool/call", {"name": "ask_user_question", "callId": key}):
                self._turn.waits[key] = Wait(time)
            case ("approval/decided", {"id": key}) | ("tool/result", {"message": {"toolCallId": key}}):
                if wait := self._turn.waits.get(key):
                    wait.closed = time
            case "turn/end", {"reason": reason}:
                self._turn.ended, self._turn.ending = time, _ending(reason)
                for wait in self._turn.waits.values():
                    wait.closed = wait.closed or time

    def _splice(self, time: float, data: dict[str, Any]) -> None:
        """A removal gives positions only, so the inboxes are replayed."""
        inbox = self._inboxes[data["target"]]
        place = slice(data["start"], data["start"] + data.get("removedCount", 0))
        for removed in filter(None, inbox[place]):
            if data.get("outcome") == "canceled":
                removed.deleted = time
            else:
                removed.turn = self._turn
        inbox[place] = [
            self._enter(marker, time, message) if (marker := marker_in(message)) else None
            for message in data["inserted"]
        ]

    def _enter(self, marker: str, time: float, message: dict[str, Any]) -> Prompt:
        prompt = self.prompts.setdefault(marker, Prompt(marker, self._chat_id, time, message["id"], message["content"]))
        # Steering a queued prompt cancels it and inserts it again.
        prompt.deleted = None
        return prompt
