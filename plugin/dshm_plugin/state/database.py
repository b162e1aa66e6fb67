"""The database as the event loop sees it: every query runs on another thread."""

import asyncio
import sqlite3
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Concatenate

from dshm_plugin.state import ledger, receipt_log
from dshm_plugin.state.connection import LOCK_WAIT_S, connect, open_state, transaction
from dshm_plugin.state.receipt_log import ReceiptLog
from dshm_plugin.state.rights_guard import RightsGuard

RIGHTS_CHECK_S = 1.0

type Query[**P, T] = Callable[Concatenate[sqlite3.Connection, P], T]


class Database:
    """Reads have a thread of their own, so that they go on while a write waits for the disk or a lock."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._writer, self._write_thread = open_state(path), ThreadPoolExecutor(1)
        self._reader, self._read_thread = connect(path), ThreadPoolExecutor(1)
        self._guard, self._receipts = RightsGuard(path), ReceiptLog(self._writer, path)
        with transaction(self._writer), self._guard.around(self._writer):
            self._receipts.catch_up(self._writer)

    async def read[**P, T](self, query: Query[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        return await asyncio.wrap_future(self._read_thread.submit(query, self._reader, *args, **kwargs))

    async def write[**P, T](self, change: Query[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Runs the change as one transaction."""
        # Counted from now, so that writes queued behind a lock do not add up their waits.
        deadline = time.monotonic() + LOCK_WAIT_S
        job = self._write_thread.submit(self._commit, lambda: change(self._writer, *args, **kwargs), deadline)
        return await asyncio.wrap_future(job)

    async def guard_forever(self) -> None:
        """Notices rights that were changed past this process, as by a restore into the database while it is open."""
        while True:
            await asyncio.sleep(RIGHTS_CHECK_S)
            with suppress(sqlite3.Error):
                if not await self.read(self._guard.has_seen):
                    await self.write(self._guard.enforce)

    def _commit[T](self, change: Callable[[], T], deadline: float) -> T:
        self._writer.execute(f"PRAGMA busy_timeout = {max(50, int(1000 * (deadline - time.monotonic())))}")
        with transaction(self._writer), self._guard.around(self._writer):
            before, unsettled = ledger.read(self._writer), receipt_log.unsettled(self._writer)
            result = change()
            after, receipts = ledger.read(self._writer), receipt_log.changed_since(self._writer, *unsettled)
        self._receipts.add(receipts)
        if after != before:
            ledger.mirror(after, self._path)
        return result

    def close(self) -> None:
        for thread, connection in (self._read_thread, self._reader), (self._write_thread, self._writer):
            thread.shutdown()
            connection.close()
