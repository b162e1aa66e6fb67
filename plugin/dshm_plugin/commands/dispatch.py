"""Carries out an admitted command and settles its receipt."""

import asyncio
import logging
import sqlite3
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager

from dshm_plugin import background
from dshm_plugin.commands import refusals
from dshm_plugin.commands.plans import Plan
from dshm_plugin.dsh.changes import Changes
from dshm_plugin.dsh.channel import DshError
from dshm_plugin.errors import ApiError
from dshm_plugin.limits import Slots
from dshm_plugin.state import receipts
from dshm_plugin.state.database import Database
from dshm_plugin.state.receipts import Record
from dshm_plugin.wire.responses import ReceiptError, ReceiptStatus

TIMEOUT_S = 600.0
SETTLE_RETRY_S = 0.5
SHUTDOWN_GRACE_S = 0.25

log = logging.getLogger(__name__)


class Dispatcher:
    def __init__(self, db: Database, changes: Changes, timeout_s: float = TIMEOUT_S) -> None:
        self._db, self._changes, self._timeout_s = db, changes, timeout_s
        self._commands = Slots("unfinished commands", total=32)
        self._with_attachments = Slots("unfinished messages with attachments", total=16)
        self._files = Slots("files on their way to DSH", total=64, each=20)
        self._unsettled: dict[asyncio.Task[None], Record] = {}

    @contextmanager
    def capacity(self, plan: Plan) -> Iterator[None]:
        with (
            self._commands.hold(),
            self._with_attachments.hold(amount=1 if plan.uploads else 0),
            self._files.hold(plan.session_id, sum(not upload.is_image for upload in plan.uploads)),
        ):
            yield

    def start(self, record: Record, plan: Plan, held: ExitStack) -> asyncio.Task[None]:
        """Returns a task that ends once the receipt has settled. `held` is let go when DSH really returns."""
        call = background.spawn(self._attempt(plan))
        call.add_done_callback(lambda _: held.close())
        settling = background.spawn(self._see_through(record, call))
        self._unsettled[settling] = record
        settling.add_done_callback(self._unsettled.pop)
        return settling

    async def close(self) -> None:
        if self._unsettled:
            await asyncio.wait(self._unsettled, timeout=SHUTDOWN_GRACE_S)
        abandoned = dict(self._unsettled)
        for settling in abandoned:
            settling.cancel()
        # What cannot be written now, the next start finds pending.
        writes = (self._db.write(receipts.settle, each, "uncertain", refusals.UNCERTAIN) for each in abandoned.values())
        await asyncio.gather(*writes, return_exceptions=True)

    async def _attempt(self, plan: Plan) -> tuple[ReceiptStatus, ReceiptError | None]:
        try:
            await plan.run()
        except (ApiError, DshError) as error:
            log.info("a command was not accepted: %s", error.code)
            return refusals.verdict(error)
        except Exception:
            log.exception("uncaught exception in a command")
            return "uncertain", refusals.UNCERTAIN
        return "accepted", None

    async def _see_through(self, record: Record, call: asyncio.Task[tuple[ReceiptStatus, ReceiptError | None]]) -> None:
        done, _ = await asyncio.wait([call], timeout=self._timeout_s)
        call.cancel()
        status, error = call.result() if done else ("uncertain", refusals.UNCERTAIN)
        await self._settle(record, status, error)
        log.info("%s %s is %s", record.operation, record.request_id, status)
        self._changes.announce(record.session_id, journal=True)

    async def _settle(self, record: Record, status: ReceiptStatus, error: ReceiptError | None) -> None:
        """A receipt must not stay pending because the disk was full or the database locked for a while."""
        pause_s = SETTLE_RETRY_S
        while True:
            try:
                return await self._db.write(receipts.settle, record, status, error)
            except sqlite3.Error as failure:
                log.warning("the receipt of %s cannot be stored yet: %s", record.request_id, failure)
                await asyncio.sleep(pause_s)
                pause_s = min(2 * pause_s, 10 * SETTLE_RETRY_S)
