"""Adds Telegram's side to a scenario's history."""

import json
import time
from typing import Any

from dshm_e2e.core.control import Control
from dshm_e2e.mobile.history.history import History
from dshm_e2e.mobile.promises import deliveries
from dshm_e2e.mobile.stack import Stack
from dshm_e2e.mobile.telegram.record import BotCall, Place, TelegramRecord

BLOCKED_STATES = ("exhausted", "rejected", "other_group")


class TelegramWitness:
    def __init__(self, stack: Stack, chat_ids: list[str]) -> None:
        """Keeps `chat_ids` up to date with the chats that the plugin makes for topics."""
        self.addresses = stack.start_stand_in("telegram", "dshm_e2e.mobile.telegram.server")
        self.stand_in = Control("Bot API stand-in", self.addresses.controls)
        self.owed: dict[str, Place] = {}
        self.deleted: set[str] = set()
        self._copying: list[tuple[float, Place | None]] = []
        self._stack, self._chat_ids = stack, chat_ids
        self._older_chats = set(self._all_chats())

    def note_copying(self, place: Place | None) -> None:
        """Where the answers go to what the phone sends from now on."""
        self._copying.append((time.time(), place))

    def calls(self) -> list[BotCall]:
        return [BotCall(**call) for call in self.stand_in.call("calls")]

    def status(self) -> dict[str, Any]:
        return dict(json.loads(self._stack.plugin.command("telegram-status")))

    def new_chats(self) -> list[str]:
        found = [each for each in self._all_chats() if each not in self._older_chats]
        self._chat_ids += [each for each in found if each not in self._chat_ids]
        return found

    def testify(self, history: History) -> None:
        """To be called last: an answer that the journal has and the topic lacks is then truly not delivered."""
        unread = (chat_id for chat_id in self.new_chats() if chat_id not in history.journals)
        history.journals |= {chat_id: self._stack.probe.journal(chat_id) for chat_id in unread}
        copied = {send.marker: place for send in history.sends if (place := self._copied_to(send.time))}
        record = history.telegram = TelegramRecord(self.calls(), copied | self.owed, deleted=set(self.deleted))
        # Asking the owner's command costs a process.
        if any(deliveries.undelivered(history)):
            status = self.status()
            blocked = [entry for entry in status["outbox"] if entry["state"] in BLOCKED_STATES]
            record.blocked = {entry["run"] for entry in (*blocked, *status["keptForLastOnly"])}
            record.calls = self.calls()

    def heal(self) -> None:
        self.stand_in.call("heal")

    def _copied_to(self, sent: float) -> Place | None:
        return next((place for since, place in reversed(self._copying) if since <= sent), None)

    def _all_chats(self) -> list[str]:
        return [item["sessionId"] for item in self._stack.probe.controller("list")["items"]]
