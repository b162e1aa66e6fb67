"""The parts of the channel, put together. Importing this loads python-telegram-bot."""

import asyncio
import sqlite3
from contextlib import aclosing

from dshm_plugin.chats.directory import Directory
from dshm_plugin.clock import now_ms
from dshm_plugin.commands.admission import Admission
from dshm_plugin.config import Config
from dshm_plugin.dsh.changes import Changes
from dshm_plugin.dsh.client import Dsh
from dshm_plugin.state import telegram_access
from dshm_plugin.state.database import Database
from dshm_plugin.state.receipts import Record
from dshm_plugin.telegram import watches, withdrawals
from dshm_plugin.telegram.bot import Bot
from dshm_plugin.telegram.collector import Collector
from dshm_plugin.telegram.intake import Intake
from dshm_plugin.telegram.outbox import Entry, Topic
from dshm_plugin.telegram.prompts import Prompts
from dshm_plugin.telegram.responder import Responder
from dshm_plugin.telegram.sender import Sender


class TelegramChannel:
    def __init__(
        self, config: Config, dsh: Dsh, db: Database, directory: Directory, admission: Admission, changes: Changes
    ) -> None:
        assert config.telegram
        settings = self._settings = config.telegram
        self._config, self._db = config, db
        self._bot = Bot(settings)
        self._sender = Sender(db, settings.group_id, self._bot.send, on_settled=self._note_settled)
        self._collector = Collector(dsh, db, directory, changes, self._sender)
        prompts = Prompts(dsh, db, directory, admission, changes, settings.rights)
        responder = Responder(self._bot, db, prompts, self._sender, self._note_settled)
        self._intake = Intake(settings, config.state_path, self._bot, db, responder)
        directory.grant(watches.DEVICE_ID, settings.rights)
        admission.on_admit(self._watch)

    async def run(self) -> None:
        await self._db.write(withdrawals.apply, self._config, self._settings, now_ms())
        async with aclosing(self._bot), asyncio.TaskGroup() as tasks:
            for part in self._sender, self._collector, self._intake:
                tasks.create_task(part.run())

    def _note_settled(self, entry: Entry) -> None:
        if entry.kind == "answer":
            telegram_access.note_settled(self._config.state_path, entry.run_id)

    def _watch(self, db: sqlite3.Connection, record: Record) -> None:
        settings = self._settings
        if record.operation != "message":
            return
        if record.device_id == watches.DEVICE_ID:
            if topic := watches.topic_of(db, record.session_id):
                watches.begin(db, record, topic)
        elif settings.phone_answers_topic is not None and settings.rights.may_read(record.workspace_id):
            watches.begin(db, record, Topic(settings.group_id, settings.phone_answers_topic))
