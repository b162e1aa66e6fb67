"""Decides whether a command is new, and commits it before DSH hears of it."""

import asyncio
import hashlib
import sqlite3
from collections.abc import Callable
from contextlib import ExitStack
from weakref import WeakValueDictionary

from dshm_plugin import background
from dshm_plugin.chats.directory import Directory
from dshm_plugin.clock import now_ms
from dshm_plugin.commands.dispatch import Dispatcher
from dshm_plugin.commands.plans import OPERATIONS, Plan, Planner
from dshm_plugin.errors import ApiError
from dshm_plugin.files.staging import Staging
from dshm_plugin.state import receipts
from dshm_plugin.state.database import Database
from dshm_plugin.state.receipts import Record
from dshm_plugin.wire.requests import Command
from dshm_plugin.wire.text import encode

REPLY_WAIT_S = 0.025


def payload_hash(session_id: str | None, command: Command) -> str:
    """A value that equals its default hashes as if it were left out."""
    payload = command.model_dump(by_alias=True, exclude_defaults=True, exclude={"request_id"})
    return hashlib.sha256(encode([session_id, sorted(payload.items())])).hexdigest()


class Admission:
    def __init__(
        self, db: Database, directory: Directory, planner: Planner, staging: Staging, dispatcher: Dispatcher
    ) -> None:
        self._db, self._directory, self._planner = db, directory, planner
        self._staging, self._dispatcher = staging, dispatcher
        self._turns: WeakValueDictionary[tuple[str, str], asyncio.Lock] = WeakValueDictionary()
        self._followers: list[Callable[[sqlite3.Connection, Record], None]] = []

    def on_admit(self, follower: Callable[[sqlite3.Connection, Record], None]) -> None:
        """It runs in the transaction that admits a command, so no crash can part what it stores from the receipt."""
        self._followers.append(follower)

    async def submit(self, device_id: str, session_id: str | None, command: Command) -> Record:
        # A phone that hangs up between the commit and the dispatch must not leave the receipt pending.
        return await background.to_the_end(self._submit(device_id, session_id, command))

    async def _submit(self, device_id: str, session_id: str | None, command: Command) -> Record:
        identity = OPERATIONS[type(command)], payload_hash(session_id, command)
        async with self._turns.setdefault((device_id, command.request_id), asyncio.Lock()):
            if known := await self._db.read(receipts.find, device_id, command.request_id):
                return await self._replay(known, identity)
            await self._db.read(receipts.refuse_on_hold)
            plan = await self._planner.plan(device_id, session_id, command)
            now = now_ms()
            record = Record(
                device_id, command.request_id, *identity, plan.workspace_id, plan.session_id, plan.first_seq, now, now
            )
            settled, _ = await asyncio.wait([await self._commit(record, plan)], timeout=REPLY_WAIT_S)
            newer = await self._db.read(receipts.find, device_id, command.request_id) if settled else None
            return newer or record

    async def _replay(self, known: Record, identity: tuple[str, str]) -> Record:
        if (known.operation, known.payload_hash) != identity:
            raise ApiError("conflict", "That request id was already used for another command.")
        await self._directory.require_execute(known.device_id, known.workspace_id)
        return known

    async def _commit(self, record: Record, plan: Plan) -> asyncio.Task[None]:
        with ExitStack() as held:
            held.enter_context(self._dispatcher.capacity(plan))
            with self._staging.taking(plan.uploads):
                await self._db.write(self._admit, record)
            held.callback(self._staging.erase, plan.uploads)
            return self._dispatcher.start(record, plan, held.pop_all())

    def _admit(self, db: sqlite3.Connection, record: Record) -> None:
        receipts.admit(db, record)
        for follower in self._followers:
            follower(db, record)
