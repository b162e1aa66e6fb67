"""The outcomes of one device's prompts, in whatever chats they are. Each chat is read apart from the others."""

import asyncio
import sqlite3
import time
from collections import deque
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from dshm_plugin import background
from dshm_plugin.chats.directory import Directory
from dshm_plugin.dsh.changes import Changes, Watch
from dshm_plugin.outcomes.reader import PATIENCE_S, Reader, gone
from dshm_plugin.outcomes.tracker import RECHECK_S, unknown
from dshm_plugin.rights import Rights
from dshm_plugin.state import receipts
from dshm_plugin.state.database import Database
from dshm_plugin.wire.responses import Outcome

# DSH does not report that a chat was archived, so the chats take turns to be looked at.
CHATS_PER_RECHECK = 4

# From a device, a chat and the prompts in it.
type Readers = Callable[[str, str, tuple[str, ...]], Reader]


@dataclass
class _Chat:
    request_ids: tuple[str, ...]
    reader: Reader
    watch: Watch = field(default_factory=lambda: Watch(journal_only=True))
    outcomes: list[Outcome] = field(default_factory=list)
    was_read: asyncio.Event = field(default_factory=asyncio.Event)


class AllChats:
    """Serves one poll, and wakes `news` whenever a chat's outcomes change."""

    def __init__(
        self,
        db: Database,
        directory: Directory,
        changes: Changes,
        readers: Readers,
        device_id: str,
        request_ids: Sequence[str],
        news: Watch,
    ) -> None:
        self._db, self._directory, self._changes, self._readers = db, directory, changes, readers
        self._device_id, self._request_ids, self._news = device_id, request_ids, news
        self._without_receipt = list(request_ids)
        self._chats: deque[_Chat] = deque()
        self._tasks: list[asyncio.Task[None]] = []
        self._rights: Rights | None = None
        self._recheck_at = time.monotonic() + RECHECK_S

    async def read(self) -> list[Outcome]:
        if self._without_receipt:
            await self._add_chats()
        rights = await self._directory.rights(self._device_id)
        self._recheck(rights)
        found: dict[str, Outcome] = {}
        for chat in self._chats:
            is_hidden = chat.reader.workspace_id is not None and not rights.may_read(chat.reader.workspace_id)
            found |= {each["requestId"]: each for each in (map(gone, chat.request_ids) if is_hidden else chat.outcomes)}
        return [found.get(request_id) or unknown(request_id) for request_id in self._request_ids]

    def close(self) -> None:
        for task in self._tasks:
            task.cancel()

    async def _add_chats(self) -> None:
        """A poll may overtake the message that it asks about, so a missing receipt is looked for again."""
        awaited = []
        for session_id, request_ids in (await self._db.read(_by_chat, self._device_id, self._without_receipt)).items():
            self._without_receipt = [each for each in self._without_receipt if each not in request_ids]
            chat = _Chat(request_ids, self._readers(self._device_id, session_id, request_ids))
            self._chats.append(chat)
            self._tasks.append(background.spawn(self._follow(session_id, chat)))
            if not chat.reader.is_slow:
                awaited.append(chat.was_read)
        with suppress(TimeoutError):
            async with asyncio.timeout(PATIENCE_S):
                for was_read in awaited:
                    await was_read.wait()

    async def _follow(self, session_id: str, chat: _Chat) -> None:
        with self._changes.waking(session_id, chat.watch):
            while True:
                if (outcomes := await chat.reader.read()) != chat.outcomes:
                    chat.outcomes = outcomes
                    self._news.wake()
                chat.was_read.set()
                await chat.watch.wait(0 if chat.reader.is_behind else None)

    def _recheck(self, rights: Rights) -> None:
        turns = 0
        if self._rights not in (None, rights):
            turns = len(self._chats)
        elif time.monotonic() >= self._recheck_at:
            turns = min(CHATS_PER_RECHECK, len(self._chats))
            self._recheck_at += RECHECK_S
        self._rights = rights
        for _ in range(turns):
            self._chats[0].watch.wake()
            self._chats.rotate(-1)


def _by_chat(db: sqlite3.Connection, device_id: str, request_ids: Sequence[str]) -> dict[str, tuple[str, ...]]:
    chats: dict[str, tuple[str, ...]] = {}
    for request_id in sorted(request_ids):
        if (record := receipts.find(db, device_id, request_id)) and record.operation == "message":
            chats[record.session_id] = (*chats.get(record.session_id, ()), request_id)
    return chats
