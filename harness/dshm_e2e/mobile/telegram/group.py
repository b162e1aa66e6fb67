"""The owner's bot and group, and the owner's view of the outbox."""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from dshm_e2e.core.errors import Broken
from dshm_e2e.core.waiting import until
from dshm_e2e.mobile.computer import Computer
from dshm_e2e.mobile.rig import Rig
from dshm_e2e.mobile.task import Task
from dshm_e2e.mobile.telegram.answers import prompt_texts
from dshm_e2e.mobile.telegram.faults import TelegramFaults
from dshm_e2e.mobile.telegram.groups import BOT
from dshm_e2e.mobile.telegram.record import BotCall, Message, Place
from dshm_e2e.mobile.telegram.topic import OWNER, STRANGER, Topic, run_label
from dshm_e2e.mobile.telegram.witness import TelegramWitness

type Status = dict[str, Any]


class Telegram(TelegramFaults):
    def __init__(self, rig: Rig, computer: Computer, witness: TelegramWitness) -> None:
        super().__init__(rig, witness)
        self._computer = computer
        self._token = f"{BOT['id']}:{secrets.token_urlsafe(26)}"
        rig.notes.secret(self._token, self._token.partition(":")[2])
        witness.stand_in.call("reset", token=self._token)
        self.general = self.create_group()

    def create_group(self) -> Topic:
        """Returns its General. The id is new, since the plugin keeps a group's pause even when it is turned off."""
        group_id = -1_001_000_000_000 - secrets.randbelow(10**9)
        self._witness.stand_in.call("add_group", group_id=group_id, members=[OWNER, STRANGER])
        return Topic(self._rig, self._witness, Place(group_id, 0))

    def create_topic(self, beside: Topic | None = None) -> Topic:
        group_id = (beside or self.general).place.group_id
        thread_id = self._witness.stand_in.call("add_topic", group_id=group_id)
        return Topic(self._rig, self._witness, Place(group_id, thread_id))

    def set_up(self, group: Topic, *, workspaces: str = "all", copy_phone_answers: Topic | None = None) -> None:
        """As `configure`, and waits until the plugin has restarted with the new settings."""
        plugin = self._rig.stack.services["plugin"]
        self._rig.note_unasked_exits()
        before = plugin.instance()
        self.configure(group, workspaces=workspaces, copy_phone_answers=copy_phone_answers)
        until("the plugin to take up its new configuration", plugin.instance, lambda now: now != before)
        plugin.start()
        self._rig.note_instances()
        self.held_poll()

    def configure(
        self,
        group: Topic,
        *,
        workspaces: str = "all",
        copy_phone_answers: Topic | None = None,
        allow_stranger: bool = False,
    ) -> None:
        """Runs `setup-telegram` for the group of this topic. The plugin need not be running."""
        arguments = (
            *("--token", self._token, "--group", group.link, "--user", str(OWNER), "--workspaces", workspaces),
            *(["--user", str(STRANGER)] if allow_stranger else []),
            *("--api-url", self._witness.addresses.from_plugin),
            *("--ca", self._rig.stack.plugin.config()["relay"]["caPath"]),
            *(["--copy-phone-answers", copy_phone_answers.link] if copy_phone_answers else []),
        )
        with self._rig.notes.step(f"The owner sets Telegram up for the group {group.place.group_id}"):
            self._rig.stack.plugin.command("setup-telegram", *arguments)
        self._witness.note_copying(copy_phone_answers.place if copy_phone_answers else None)

    def kick_bot(self) -> None:
        with self._rig.notes.fault("The bot is removed from the group"):
            self._witness.stand_in.call("set_bot_status", group_id=self.general.place.group_id, status="kicked")

    def invite_bot(self) -> None:
        with self._rig.notes.cure("The bot is added to the group again"):
            self._witness.stand_in.call("set_bot_status", group_id=self.general.place.group_id, status="administrator")

    @contextmanager
    def while_plugin_is_down(self) -> Iterator[None]:
        """DSH would restart a dead plugin at once, so it is frozen for the block and killed at its end."""
        plugin = self._rig.stack.services["plugin"]
        with self._rig.notes.fault("The plugin is frozen"):
            plugin.pause()
        before = len(self.writes())
        yield
        if len(self.writes()) != before:
            raise Broken("The fault missed: the plugin wrote to Telegram while it was frozen")
        self._computer.restart("plugin")

    def press(self, message: Message, caption: str, *, as_stranger: bool = False) -> str | None:
        """Presses the button as `message` had it, and returns what the bot then showed, if anything."""
        with self._rig.notes.step(f"{'A stranger' if as_stranger else 'The owner'} presses “{caption}”"):
            where = {"group_id": message.place.group_id, "message_id": message.id}
            user_id = STRANGER if as_stranger else OWNER
            update = self._witness.stand_in.call("press", **where, user_id=user_id, data=message.buttons[caption])
            self.wait_until_handled(update)
        answers = [call for call in self._witness.calls() if call.parameters.get("callback_query_id") == str(update)]
        shown = answers[0].parameters.get("text") if answers else None
        if caption.startswith("Delete ") and not as_stranger and (shown or "").endswith("is deleted."):
            self._witness.deleted.add(caption.split()[1])
        return shown

    def wait_until_handled(self, update: int) -> None:
        wanted = f"the bot to confirm update {update}"
        until(wanted, lambda: self._witness.stand_in.call("unconfirmed"), lambda waiting: update not in waiting)

    def wait_until_delivered(self, text: str) -> None:
        """The bot has been given a message with this text, and may not have acted on it yet."""
        until("the bot to be given the message", lambda: self.deliveries_of(text))

    def prompts(self) -> list[str]:
        """The text of each prompt that has entered a topic's chat, by DSH's journal. Each chat's are in order."""
        return [
            text for chat in self._witness.new_chats() for text in prompt_texts(self._rig.stack.probe.journal(chat))
        ]

    def deliveries_of(self, text: str) -> int:
        """How many times the bot was given a message with this text."""
        updates = (each for call in self._witness.calls() if call.method == "getUpdates" for each in call.result or ())
        return sum(each.get("message", {}).get("text") == text for each in updates)

    def writes(self) -> list[BotCall]:
        """Every attempt to send or edit a message."""
        return [call for call in self._witness.calls() if call.writes]

    def run_of(self, task: Task) -> str:
        return run_label(task)

    def status(self) -> Status:
        """What `telegram-status` shows the owner."""
        return self._witness.status()

    def expect_status(self, wanted: str, holds: Callable[[Status], object], *, within_s: float = 30) -> Status:
        with self._rig.notes.step(f"Expect {wanted}"):
            return until(wanted, self.status, holds, within_s=within_s)

    def expect_entry(self, task: Task, **fields: object) -> Status:
        """Waits until the outbox has the task's answer, with these values."""
        wanted = {"run": run_label(task), "kind": "answer", **fields}

        def matching(status: Status) -> list[Status]:
            return [entry for entry in status["outbox"] if wanted.items() <= entry.items()]

        return matching(self.expect_status(f"the outbox to hold the answer to “{task.text}” as {fields}", matching))[0]

    def expect_empty_outbox(self) -> None:
        self.expect_status("the outbox to be empty", lambda status: not status["outbox"] and not status["unfinished"])

    def close(self) -> None:
        self._rig.stack.plugin.command("telegram-off")
        self._witness.heal()
        self._witness.new_chats()
