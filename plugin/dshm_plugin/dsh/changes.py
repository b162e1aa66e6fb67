"""Wakes whoever waits for a session to change."""

import asyncio
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, suppress

# In place of a session's id.
EVERY_SESSION = "*"
NO_SESSION = ""


class Watch:
    def __init__(self, *, journal_only: bool) -> None:
        self.journal_only = journal_only
        self._woken = asyncio.Event()

    def wake(self) -> None:
        self._woken.set()

    async def wait(self, timeout_s: float | None) -> bool:
        """Whether anything changed since the last call."""
        with suppress(TimeoutError):
            async with asyncio.timeout(timeout_s):
                await self._woken.wait()
        woken = self._woken.is_set()
        self._woken.clear()
        return woken


class Changes:
    def __init__(self) -> None:
        self.closing = False
        self._watches: dict[str, set[Watch]] = {}

    def watch(self, session_id: str, *, journal_only: bool = False) -> AbstractContextManager[Watch]:
        return self.waking(session_id, Watch(journal_only=journal_only))

    @contextmanager
    def waking(self, session_id: str, watch: Watch) -> Iterator[Watch]:
        self._watches.setdefault(session_id, set()).add(watch)
        try:
            yield watch
        finally:
            self._watches[session_id].remove(watch)
            if not self._watches[session_id]:
                del self._watches[session_id]

    def announce(self, session_id: str, *, journal: bool) -> None:
        for watch in (*self._watches.get(session_id, ()), *self._watches.get(EVERY_SESSION, ())):
            if journal or not watch.journal_only:
                watch.wake()

    def close(self) -> None:
        self.closing = True
        for session_id in self._watches:
            self.announce(session_id, journal=True)
