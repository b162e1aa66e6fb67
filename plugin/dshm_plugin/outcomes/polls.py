"""Long polling: holds a request until its outcomes differ from those that the phone has."""

import hashlib
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from dshm_plugin.chats.directory import Directory
from dshm_plugin.dsh.changes import Changes, Watch
from dshm_plugin.dsh.client import Dsh
from dshm_plugin.errors import ApiError
from dshm_plugin.outcomes.tracker import Tracker
from dshm_plugin.state.database import Database
from dshm_plugin.wire.responses import Outcomes
from dshm_plugin.wire.text import encode

MAX_IN_FLIGHT = 128
RECHECK_S = 1.0


class Polls:
    def __init__(self, dsh: Dsh, db: Database, directory: Directory, changes: Changes) -> None:
        self._dsh, self._db, self._directory, self._changes = dsh, db, directory, changes
        self._in_flight = 0
        self._held: dict[str, Watch] = {}

    async def poll(
        self, device_id: str, session_id: str, request_ids: Sequence[str], since: str | None, wait_s: int
    ) -> Outcomes:
        deadline = time.monotonic() + wait_s
        tracker = Tracker(self._dsh, self._db, device_id, request_ids)
        with self._counted(), self._changes.watch(session_id, journal_only=True) as watch:
            reply = await self._read(tracker, device_id, session_id)
            if wait_s and reply["token"] == since:
                with self._holding(device_id, watch):
                    while (
                        reply["token"] == since and self._held.get(device_id) is watch and time.monotonic() < deadline
                    ):
                        await watch.wait(0 if tracker.is_behind else min(RECHECK_S, deadline - time.monotonic()))
                        reply = await self._read(tracker, device_id, session_id)
        # Reading the journal took time, in which the owner may have taken the right away.
        await self._directory.chat(device_id, session_id)
        return reply

    async def _read(self, tracker: Tracker, device_id: str, session_id: str) -> Outcomes:
        if self._changes.closing:
            raise ApiError("unavailable", "The plugin is shutting down.")
        outcomes = await tracker.outcomes(await self._directory.chat(device_id, session_id))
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
