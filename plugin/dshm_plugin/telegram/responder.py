"""Runs or answers what was written to the bot: a prompt, a command or the press of a button."""

import logging
import re
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from dshm_plugin.clock import now_ms
from dshm_plugin.state.database import Database
from dshm_plugin.telegram import latest, listing, pastes
from dshm_plugin.telegram.bot import Bot, Failure
from dshm_plugin.telegram.outbox import OnSettled, Topic
from dshm_plugin.telegram.prompts import NotRun, Prompts
from dshm_plugin.telegram.sender import Sender
from dshm_plugin.telegram.updates import Message, Press

HELP = """A message in a topic is a task for that topic's chat in DSH.
/new [workspace] starts another chat in this topic.
/last sends this topic's latest answer again, and any that the outbox could not hold.
/outbox lists what is not yet delivered; in General, for every topic."""
NAMELESS = (
    "That was not run. Telegram does not say who wrote a message that is sent anonymously or as a channel. "
    "Send it under your own name."
)
EARLY = (
    "A message here was written before the bot was turned on for its author, and was not run. "
    "Send it again if it is a task."
)
FAULT = "The plugin failed on that message, and it may not have run. Look at the chat and at the log on the computer."
REASONS = {
    "edit": "An edit does not reach the agent. Send the change as a new message.",
    "other": "Only text can be sent from here. The app sends files and photos.",
    "unreadable": "The message cannot be read. Send it again as plain text.",
}

# A path such as /etc/hosts is no command.
_COMMAND = re.compile(r"/(?P<name>[A-Za-z0-9_]+)(?:@(?P<bot>\w+))?(?:\s+(?P<rest>.*))?", re.DOTALL)

log = logging.getLogger(__name__)


class Responder:
    def __init__(self, bot: Bot, db: Database, prompts: Prompts, sender: Sender, on_settled: OnSettled) -> None:
        self._on_settled = on_settled
        self._bot, self._db, self._prompts, self._sender = bot, db, prompts, sender
        self._told_channels: set[Topic] = set()

    async def take(self, pieces: Sequence[Message]) -> None:
        """Raises only if the database cannot be used now."""
        topic = pieces[0].topic
        try:
            await self._run(pieces)
        except NotRun as reason:
            await self._sender.tell(topic, f"That was not run. {reason}")
        except sqlite3.OperationalError:
            raise
        except Exception:
            # Left unconfirmed, it would come again after each restart, and keep the phones out as well.
            log.exception("uncaught exception in an update")
            await self._sender.tell(topic, FAULT)

    async def until_in_dsh(self, message: Message) -> None:
        await self._prompts.until_settled(message.topic, message.id)

    async def refuse_early(self, message: Message) -> None:
        if not await self._prompts.was_handled(message.topic, message.id):
            await self._sender.tell_once(message.topic, EARLY)

    async def refuse_nameless(self, message: Message) -> None:
        """Any member can write as a channel, and must not use up the bot's 20 messages a minute that way."""
        topic = message.topic
        if message.sender_chat_id != topic.group_id:
            if topic in self._told_channels:
                return
            self._told_channels.add(topic)
        await self._sender.tell_once(topic, NAMELESS)

    async def press(self, press: Press) -> None:
        if button := listing.Button.loads(press.data):
            result = await self._db.write(listing.press, press.group_id, button, now_ms(), self._on_settled)
            fresh = await self._db.read(listing.page, Topic(press.group_id, button.thread_id), button.page, now_ms())
            await self._sender.post(replace(fresh, replaces=press.message_id))
        else:
            result = "That button is from another version. Send /outbox again."
        # Telegram takes an answer only for a few seconds, and the press has had its effect without one.
        with suppress(Failure):
            await self._bot.call(self._bot.api.answer_callback_query(press.query_id, result or None))

    async def _run(self, pieces: Sequence[Message]) -> None:
        first = pieces[0]
        if reason := next((REASONS[each.kind] for each in pieces if each.kind != "text"), None):
            raise NotRun(reason)
        if not (command := _COMMAND.fullmatch(first.typed.strip())):
            await self._prompts.send(first.topic, first.id, pastes.prompt(pieces))
        elif (command["bot"] or self._bot.username).lower() == self._bot.username.lower():
            await self._command(first.topic, first.id, command["name"].lower(), command["rest"] or "")

    async def _command(self, topic: Topic, message_id: int, name: str, rest: str) -> None:
        match name:
            case "new":
                if workspace := await self._prompts.start_anew(topic, message_id, rest):
                    await self._sender.tell(topic, f"The next message starts a new chat in {workspace.name}.")
            case "last":
                if not await self._db.write(latest.resend, topic, now_ms()):
                    await self._sender.tell(topic, "This topic has no answer from the last 30 days.")
                self._sender.wake()
            case "outbox":
                await self._sender.post(await self._db.read(listing.page, topic, 0, now_ms()))
            case "help" | "start":
                await self._sender.tell(topic, HELP)
            case _:
                raise NotRun(f"There is no such command.\n\n{HELP}")
