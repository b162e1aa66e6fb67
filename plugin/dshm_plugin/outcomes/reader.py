"""One chat's share of a poll over many. Whatever is wrong with the chat shows in its own outcomes alone."""

import asyncio
import logging
import sqlite3
import time
from collections.abc import Sequence

from dshm_plugin import background
from dshm_plugin.chats.directory import Chat, Directory
from dshm_plugin.dsh.channel import DshError
from dshm_plugin.dsh.client import Dsh
from dshm_plugin.errors import ApiError
from dshm_plugin.outcomes.fold import Unreadable
from dshm_plugin.outcomes.tracker import Tracker, unknown
from dshm_plugin.state.database import Database
from dshm_plugin.wire.responses import Outcome

# How long a reply waits for a chat, before it goes out with that chat's outcomes unknown.
PATIENCE_S = 2.0

log = logging.getLogger(__name__)


def gone(request_id: str) -> Outcome:
    return {**unknown(request_id), "gone": True}


class Reader:
    """Outlives a poll, so that the next one reads only the journals that have grown, and waits for no slow one."""

    def __init__(
        self, dsh: Dsh, db: Database, directory: Directory, device_id: str, session_id: str, request_ids: Sequence[str]
    ) -> None:
        self.workspace_id: str | None = None
        self.is_behind = False
        self._directory, self._device_id, self._session_id = directory, device_id, session_id
        self._request_ids = request_ids
        self._tracker = Tracker(dsh, db, device_id, request_ids)
        self._reading: asyncio.Task[list[Outcome]] | None = None
        self._began = 0.0
        self._told: list[Outcome] = []
        self._unreadable_at: str | None = None

    @property
    def is_slow(self) -> bool:
        return self._reading is not None and not self._reading.done() and time.monotonic() - self._began >= PATIENCE_S

    async def read(self) -> list[Outcome]:
        # A reading that is under way may have passed the change that the caller has heard of.
        if self._reading and not self._reading.done():
            await asyncio.wait([self._reading])
        if self._reading is None or self._reading.done():
            self._reading, self._began = background.spawn(self._read()), time.monotonic()
        return await asyncio.shield(self._reading)

    async def _read(self) -> list[Outcome]:
        self.is_behind = False
        try:
            chat = await self._locate()
            await self._catch_up(chat)
            if (outcomes := self._tracker.outcomes(chat)) != self._told:
                # Reading the journal took time, in which the owner may have archived the chat.
                await self._locate()
        except (ApiError, DshError, sqlite3.Error) as error:
            is_gone = getattr(error, "code", None) in ("not_found", "session/not-found")
            outcomes = list(map(gone if is_gone else unknown, self._request_ids))
        self._told = outcomes
        return outcomes

    async def _locate(self) -> Chat:
        chat = await self._directory.chat(self._device_id, self._session_id)
        self.workspace_id = chat.workspace_id
        return chat

    async def _catch_up(self, chat: Chat) -> None:
        if chat.revision == self._unreadable_at:
            return
        try:
            await self._tracker.catch_up(chat)
        except Unreadable as error:
            log.warning("a journal cannot be followed: %s", error)
            self._unreadable_at = chat.revision
        except DshError as error:
            log.warning("DSH failed a call: %s", error)
        else:
            self.is_behind = self._tracker.is_behind
