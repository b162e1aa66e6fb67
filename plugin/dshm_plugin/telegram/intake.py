"""Polls for updates, and acts on those of the allowed users in the configured group."""

import asyncio
import logging
import re
import sqlite3
from contextlib import suppress
from dataclasses import replace

import telegram

from dshm_plugin.clock import now_ms
from dshm_plugin.config import Telegram
from dshm_plugin.state.database import Database
from dshm_plugin.telegram import latest, listing, outbox
from dshm_plugin.telegram.bot import Bot, Failure, Temporary, Throttled
from dshm_plugin.telegram.outbox import Topic
from dshm_plugin.telegram.prompts import NotRun, Prompts
from dshm_plugin.telegram.sender import STORAGE_PAUSE_S, Sender

FIRST_RETRY_S = 1.0
LAST_RETRY_S = 30.0
HELP = """A message in a topic is a task for that topic's chat in DSH.
/new [workspace] starts another chat in this topic.
/last sends this topic's latest answer again.
/outbox lists what is not yet delivered; in General, for every topic."""

# A path such as /etc/hosts is no command.
_COMMAND = re.compile(r"/(?P<name>[A-Za-z0-9_]+)(?:@(?P<bot>\w+))?(?:\s+(?P<rest>.*))?", re.DOTALL)

log = logging.getLogger(__name__)


class Intake:
    def __init__(self, settings: Telegram, bot: Bot, db: Database, prompts: Prompts, sender: Sender) -> None:
        self._settings, self._bot, self._db, self._prompts, self._sender = settings, bot, db, prompts, sender
        self._username: str | None = None
        self._offset: int | None = None

    async def run(self) -> None:
        retry_s = FIRST_RETRY_S
        while True:
            try:
                await self._poll()
                retry_s = FIRST_RETRY_S
            except Failure as failure:
                if retry_s == FIRST_RETRY_S:
                    log.warning("no updates (%s); run `dshm-plugin telegram-check`", type(failure).__name__)
                asked_s = failure.retry_after_ms / 1000 if isinstance(failure, Throttled) else 0
                await asyncio.sleep(max(asked_s, retry_s if isinstance(failure, Temporary) else LAST_RETRY_S))
                retry_s = min(2 * retry_s, LAST_RETRY_S)
            except sqlite3.Error as error:
                log.warning("an update cannot be stored yet: %s", error)
                await asyncio.sleep(STORAGE_PAUSE_S)

    async def _poll(self) -> None:
        self._username = self._username or (await self._bot.call(self._bot.api.get_me())).username
        updates = await self._bot.updates(self._offset)
        # It has confirmed what it names. Kept any longer, it could hide updates whose ids have started again.
        self._offset = None
        for update in updates:
            await self._handle(update)
            self._offset = update.update_id + 1

    async def _handle(self, update: telegram.Update) -> None:
        try:
            if update.message:
                await self._message(update.message)
            elif update.callback_query:
                await self._button(update.callback_query)
        except sqlite3.Error:
            raise
        except Exception:
            # Left unconfirmed, it would come again after each restart, and keep the phones out as well.
            log.exception("uncaught exception in an update")

    def _is_allowed(self, user: telegram.User | None, chat: telegram.Chat) -> bool:
        if user and user.id in self._settings.allowed_users and chat.id == self._settings.group_id:
            return True
        log.info("ignored user %s in chat %d", user and user.id, chat.id)
        return False

    async def _message(self, message: telegram.Message) -> None:
        if not self._is_allowed(message.from_user, message.chat):
            return
        # A reply in General has a thread id too, which is not a topic's.
        topic = Topic(message.chat.id, (message.is_topic_message and message.message_thread_id) or outbox.GENERAL)
        text = (message.text or "").replace("\0", " ")
        try:
            if command := _COMMAND.fullmatch(text.strip()):
                if (command["bot"] or self._username or "").lower() == (self._username or "").lower():
                    await self._command(topic, message.id, command["name"].lower(), command["rest"] or "")
            elif text.strip():
                await self._prompts.send(topic, message.id, text)
            elif message.effective_attachment:
                raise NotRun("Only text can be sent from here. The app sends files and photos.")
        except NotRun as reason:
            self._sender.tell(topic, f"That was not run. {reason}")

    async def _command(self, topic: Topic, message_id: int, name: str, rest: str) -> None:
        match name:
            case "new":
                if workspace := await self._prompts.start_anew(topic, message_id, rest):
                    self._sender.tell(topic, f"The next message starts a new chat in {workspace.name}.")
            case "last":
                if not await self._db.write(latest.resend, topic, now_ms()):
                    self._sender.tell(topic, "This topic has no answer from the last 30 days.")
                self._sender.wake()
            case "outbox":
                self._sender.post(await self._db.read(listing.page, topic, 0, now_ms()))
            case "help" | "start":
                self._sender.tell(topic, HELP)
            case _:
                raise NotRun(f"There is no such command.\n\n{HELP}")

    async def _button(self, query: telegram.CallbackQuery) -> None:
        if not query.message or not self._is_allowed(query.from_user, query.message.chat):
            return
        group_id = self._settings.group_id
        if button := listing.Button.loads(query.data or ""):
            result = await self._db.write(listing.press, group_id, button, now_ms())
            fresh = await self._db.read(listing.page, Topic(group_id, button.thread_id), button.page, now_ms())
            self._sender.post(replace(fresh, replaces=query.message.message_id))
        else:
            result = "That button is from another version. Send /outbox again."
        # Telegram takes an answer only for a few seconds, and the press has had its effect without one.
        with suppress(Failure):
            await self._bot.call(self._bot.api.answer_callback_query(query.id, result or None))
