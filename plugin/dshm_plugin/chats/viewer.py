"""Snapshots of a chat for one device: once, or whenever the chat changes."""

import asyncio
from collections.abc import AsyncGenerator

from dshm_plugin.chats import history, snapshot
from dshm_plugin.chats.directory import Chat, Directory
from dshm_plugin.chats.history import Tail
from dshm_plugin.dsh.changes import Changes
from dshm_plugin.dsh.client import Dsh
from dshm_plugin.questions.open_questions import OpenQuestions
from dshm_plugin.state import receipts
from dshm_plugin.state.database import Database
from dshm_plugin.wire.responses import Snapshot

RECHECK_S = 1.0
# Each snapshot is the whole chat, so a streaming answer is sent a few words at a time.
PAUSE_S = 0.1


class Viewer:
    def __init__(
        self, dsh: Dsh, db: Database, directory: Directory, questions: OpenQuestions, changes: Changes
    ) -> None:
        self._dsh, self._db, self._directory, self._questions, self._changes = dsh, db, directory, questions, changes

    async def look(self, device_id: str, session_id: str) -> tuple[Snapshot, Tail]:
        await self._directory.chat(device_id, session_id)
        tail = await history.read_tail(self._dsh, session_id)
        return await self._compose(device_id, session_id, tail), tail

    async def follow(self, device_id: str, session_id: str) -> AsyncGenerator[Snapshot | None]:
        """Yields a snapshot at once and after each change, and None for a recheck that found nothing new."""
        with self._changes.watch(session_id) as watch:
            seen: Chat | None = None
            shown: Snapshot | None = None
            woken = True
            while not self._changes.closing:
                chat = await self._directory.chat(device_id, session_id)
                if seen is None or seen.revision != chat.revision:
                    tail = await history.read_tail(self._dsh, session_id)
                elif woken or seen != chat:
                    tail = await history.refresh_tail(self._dsh, session_id, tail)
                newest = await self._compose(device_id, session_id, tail) if woken or seen != chat else shown
                yield newest if newest != shown else None
                seen, shown = chat, newest
                await asyncio.sleep(PAUSE_S)
                woken = await watch.wait(RECHECK_S - PAUSE_S)

    async def _compose(self, device_id: str, session_id: str, tail: Tail) -> Snapshot:
        request_ids = await self._db.read(receipts.request_ids_by_rpc_id, device_id, session_id)
        questions = self._questions.pending(session_id, tail.frame["values"])
        answers = await self._questions.resolved(session_id, tail.frame["values"], tail.events)
        # Reading took time, in which the owner may have archived the chat or narrowed the rights.
        chat = await self._directory.chat(device_id, session_id)
        return await asyncio.to_thread(snapshot.compose, chat, tail, request_ids, questions, answers)
