"""The agent's finished answers, the bot's calls, and what the owner is shown of the outbox."""

import json
import time
from collections.abc import Iterator

from dshm_e2e.core import Event, Given, History, Observer
from dshm_e2e.mobile.chat import Chats
from dshm_e2e.mobile.dsh.probe import Probe
from dshm_e2e.mobile.stack.hosts import PluginHost
from dshm_e2e.mobile.telegram.answers import finished_answers
from dshm_e2e.mobile.telegram.bot_api import BotApiControl
from dshm_e2e.mobile.telegram.events import RunBlocked
from dshm_e2e.mobile.telegram.promises import delivered_or_blocked
from dshm_e2e.mobile.telegram.topic_chats import TopicChats

BLOCKED_STATES = ("exhausted", "rejected", "other_group")


class TelegramObserver(Observer):
    bot_api: Given[BotApiControl]
    topic_chats: Given[TopicChats]
    chats: Given[Chats]
    probe: Given[Probe]
    plugin: Given[PluginHost]

    order = 25

    def events(self, seen: History) -> Iterator[Event]:
        """The calls are read last: an answer that the journal has and the topic lacks is then truly not delivered."""
        self.topic_chats.adopt()
        answers = [each for chat_id in self.chats.by_id for each in finished_answers(self.probe.journal(chat_id))]
        yield from answers
        # Asking the owner's command costs a process.
        if delivered_or_blocked.judge(seen.plus([*answers, *self.bot_api.calls()])).breached:
            status = json.loads(self.plugin.command("telegram-status"))
            blocked = [entry for entry in status["outbox"] if entry["state"] in BLOCKED_STATES]
            yield from (RunBlocked(time.time(), entry["run"]) for entry in (*blocked, *status["keptForLastOnly"]))
        yield from self.bot_api.calls()
