"""Polls for updates, and hands on each message of an allowed user once, and each paste whole."""

import asyncio
import logging
import sqlite3
import time
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from dshm_plugin.config import Telegram
from dshm_plugin.errors import OwnerError
from dshm_plugin.state import telegram_access
from dshm_plugin.state.database import Database
from dshm_plugin.state.telegram_access import Access
from dshm_plugin.telegram import pastes, updates
from dshm_plugin.telegram.bot import BATCH, Bot, Failure, Temporary, Throttled
from dshm_plugin.telegram.responder import Responder
from dshm_plugin.telegram.sender import STORAGE_PAUSE_S
from dshm_plugin.telegram.updates import Message, Press

FIRST_RETRY_S = 1.0
LAST_RETRY_S = 30.0
NEXT_PIECE_WAIT_S = 5.0
NEXT_PIECE_POLL_S = 0.5

log = logging.getLogger(__name__)


class _Pending(NamedTuple):
    update: Message | Press
    seen_at: float


class Intake:
    """An update stays unconfirmed until it is handled, so Telegram keeps half a paste through a restart."""

    def __init__(self, settings: Telegram, state_path: Path, bot: Bot, db: Database, responder: Responder) -> None:
        self._settings, self._state_path = settings, state_path
        self._bot, self._db, self._responder = bot, db, responder
        self._access = Access()
        self._pending: dict[int, _Pending] = {}
        self._after_last: int | None = None
        # As in the file, which may be unwritable.
        self._handled: deque[str] = deque(maxlen=telegram_access.HANDLED_KEPT)

    async def run(self) -> None:
        retry_s = FIRST_RETRY_S
        while True:
            try:
                await self.poll()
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

    async def poll(self) -> None:
        await self._bot.introduce()
        if self._pending:
            await asyncio.sleep(NEXT_PIECE_POLL_S)
        asked_at = time.monotonic()
        batch = await self._bot.updates(self._offset(), wait=not self._pending)
        if access := await asyncio.to_thread(telegram_access.read, self._state_path):
            self._access = access
        if not self._access.describes(self._settings):
            # The owner has just changed the settings. These updates are for the plugin that restarts with them.
            await asyncio.sleep(FIRST_RETRY_S)
            return
        # It is named once. Kept any longer, it could hide updates whose ids have started again.
        self._after_last = max(batch) + 1 if batch else None
        for update_id, fields in batch.items():
            if update_id not in self._pending and (update := updates.read(fields)) and self._is_for_us(update):
                self._pending[update_id] = _Pending(update, time.monotonic())
        await self._handle_pending(quiet_until=asked_at if len(batch) < BATCH else 0)

    def _offset(self) -> int | None:
        """Confirms what waits only if it fills a whole reply, and would hide the rest of a paste."""
        first = next(iter(self._pending), None)
        if first is None or self._after_last is None or self._after_last - first >= BATCH:
            return self._after_last
        return first

    def _is_for_us(self, update: Message | Press) -> bool:
        group_id = update.group_id if isinstance(update, Press) else update.topic.group_id
        is_nameless = isinstance(update, Message) and update.sender_chat_id is not None
        if group_id != self._settings.group_id or not (is_nameless or update.user_id in self._settings.people):
            log.info("ignored user %d in chat %d", update.user_id, group_id)
            return False
        return isinstance(update, Press) or not (update.key in self._handled or update.key in self._access.handled)

    async def _handle_pending(self, quiet_until: float) -> None:
        """In order, up to a paste that may still grow. Telegram had nothing more at `quiet_until`."""
        waiting = [each.update for each in self._pending.values()]
        messages = [each for each in waiting if isinstance(each, Message)]
        seen_at = {each.update: each.seen_at for each in self._pending.values()}
        groups = {pieces[0]: pieces for pieces in pastes.grouped(messages)}
        newest_at = max((each.written_at for each in messages), default=0)
        for update in waiting:
            if isinstance(update, Press):
                await self._responder.press(update)
                self._forget([update])
            elif pieces := groups.pop(update, None):
                last = pieces[-1]
                is_recent = newest_at - last.written_at <= pastes.LONGEST_GAP_MS
                if pastes.may_go_on(last) and is_recent and quiet_until - seen_at[last] < NEXT_PIECE_WAIT_S:
                    return
                await self._handle(pieces)

    async def _handle(self, pieces: Sequence[Message]) -> None:
        first = pieces[0]
        if first.sender_chat_id is not None:
            await self._responder.refuse_nameless(first)
        # A message's time is cut to seconds, so `setup-telegram` ends only once the next second has begun.
        elif first.written_at < self._access.allowed_since[first.user_id] + self._bot.clock_lead_ms:
            await self._responder.refuse_early(first)
        else:
            await self._responder.take(pieces)
        self._forget(pieces)
        self._handled += (keys := [each.key for each in pieces])
        try:
            await self._db.write(telegram_access.note_handled, self._state_path, self._access, keys)
        except OwnerError as error:
            log.warning("a message cannot be noted as handled: %s", error)
        await self._responder.until_in_dsh(first)

    def _forget(self, handled: Sequence[Message | Press]) -> None:
        self._pending = {key: each for key, each in self._pending.items() if each.update not in handled}
