"""Long polling: holds a request until its outcomes differ from those that the phone has."""

import hashlib
import logging
import time
from collections.abc import Awaitable, Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import lru_cache, partial

from dshm_plugin.chats.directory import Directory
from dshm_plugin.dsh.changes import NO_SESSION, Changes, Watch
from dshm_plugin.dsh.client import Dsh
from dshm_plugin.errors import ApiError
from dshm_plugin.outcomes.all_chats import AllChats
from dshm_plugin.outcomes.fold import Unreadable
from dshm_plugin.outcomes.reader import Reader
from dshm_plugin.outcomes.tracker import RECHECK_S, Tracker
from dshm_plugin.state.database import Database
from dshm_plugin.wire.responses import Outcome, Outcomes
from dshm_plugin.wire.text import encode

MAX_IN_FLIGHT = 128
READERS_KEPT = 512

type Read = Callable[[], Awaitable[list[Outcome]]]

log = logging.getLogger(__name__)


class Polls:
    def __init__(self, dsh: Dsh, db: Database, directory: Directory, changes: Changes) -> None:
        self._dsh, self._db, self._directory, self._changes = dsh, db, directory, changes
        self._readers = lru_cache(READERS_KEPT)(partial(Reader, dsh, db, directory))
        self._in_flight = 0
        self._held: dict[str, Watch] = {}

    async def of_chat(
        self, device_id: str, session_id: str, request_ids: Sequence[str], since: str | None, wait_s: int
    ) -> Outcomes:
        tracker = Tracker(self._dsh, self._db, device_id, request_ids)

        async def read() -> list[Outcome]:
            chat = await self._directory.chat(device_id, session_id)
            try:
                await tracker.catch_up(chat)
            except Unreadable as error:
                log.warning("a journal cannot be followed: %s", error)
                raise ApiError("unavailable", "The chat's journal cannot be read now.") from error
            if tracker.is_behind:
                watch.wake()
            return tracker.outcomes(chat)

        with self._counted(), self._changes.watch(session_id, journal_only=True) as watch:
            reply = await self._poll(device_id, read, watch, since, wait_s)
        # Reading the journal took time, in which the owner may have taken the right away.
        await self._directory.chat(device_id, session_id)
        return reply

    async def of_device(self, device_id: str, request_ids: Sequence[str], since: str | None, wait_s: int) -> Outcomes:
        with self._counted(), self._changes.watch(NO_SESSION) as news:
            chats = AllChats(self._db, self._directory, self._changes, self._readers, device_id, request_ids, news)
            with closing(chats):
                return await self._poll(device_id, chats.read, news, since, wait_s)

    async def _poll(self, device_id: str, read: Read, watch: Watch, since: str | None, wait_s: int) -> Outcomes:
        deadline = time.monotonic() + wait_s
        reply = await self._reply(read)
        if wait_s and reply["token"] == since:
            with self._holding(device_id, watch):
                while reply["token"] == since and self._held.get(device_id) is watch and time.monotonic() < deadline:
                    await watch.wait(min(RECHECK_S, deadline - time.monotonic()))
                    reply = await self._reply(read)
        return reply

    async def _reply(self, read: Read) -> Outcomes:
        if self._changes.closing:
            raise ApiError("unavailable", "The plugin is shutting down.")
        outcomes = await read()
        return Outcomes(token=hashlib.sha256(encode(outcomes)).hexdigest(), outcomes=outcomes)

    @contextmanager
    def _counted(self) -> Iterator[None]:
        if self._in_flight >= MAX_IN_FLIGHT:
            raise ApiError("unavailable", "Too many polls are in flight.")
        self._in_flight += 1
        try:
            yield
        finally:
            self._in_flight -= 1

    @contextmanager
    def _holding(self, device_id: str, watch: Watch) -> Iterator[None]:
        """A device has one held poll: an older one is most likely on a connection that has silently died."""
        if older := self._held.get(device_id):
            older.wake()
        self._held[device_id] = watch
        try:
            yield
        finally:
            if self._held.get(device_id) is watch:
                del self._held[device_id]
