"""Brings the outcomes of some prompts up to the end of their session's journal."""

import logging
import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass

from dshm_plugin import background
from dshm_plugin.chats.directory import Chat
from dshm_plugin.clock import iso
from dshm_plugin.dsh.client import Dsh
from dshm_plugin.outcomes.fold import MAX_CHECKPOINT_BYTES, Progress, Unreadable, fold
from dshm_plugin.state import receipts
from dshm_plugin.state.database import Database
from dshm_plugin.state.receipts import Record
from dshm_plugin.wire.responses import Outcome
from dshm_plugin.wire.text import MIB

PAGE_EVENTS = 256
PASS_PAGES = 16
PASS_BYTES = 16 * MIB
RECHECK_S = 1.0

log = logging.getLogger(__name__)


@dataclass
class _Prompt:
    record: Record
    progress: Progress
    # The journal's revision when this prompt last reached its end.
    read_at: str | None = None

    def is_current(self, chat: Chat) -> bool:
        return self.record.status == "rejected" or self.progress.is_final or self.read_at == chat.revision


class Tracker:
    """Asked again while the journal stands still, it reads nothing from DSH."""

    def __init__(self, dsh: Dsh, db: Database, device_id: str, request_ids: Sequence[str]) -> None:
        self.is_behind = False
        self._dsh, self._db, self._device_id, self._request_ids = dsh, db, device_id, request_ids
        self._prompts: dict[str, _Prompt] = {}

    async def catch_up(self, chat: Chat) -> None:
        """Reads one pass, which may leave it behind. Raises `Unreadable`."""
        for record in await self._db.read(self._messages, chat.id):
            self._prompts.setdefault(record.request_id, _Prompt(record, _resume(record))).record = record
        before = {request_id: prompt.progress for request_id, prompt in self._prompts.items()}
        try:
            await self._read_on(chat)
        except (KeyError, TypeError, AttributeError) as error:
            raise Unreadable("an event has an unknown form") from error
        if moved := [(p.record, p.progress) for key, p in self._prompts.items() if p.progress != before[key]]:
            background.spawn(self._save(moved))
        self.is_behind = not all(prompt.is_current(chat) for prompt in self._prompts.values())

    def outcomes(self, chat: Chat) -> list[Outcome]:
        return [_outcome(request_id, self._prompts.get(request_id), chat) for request_id in self._request_ids]

    def _messages(self, db: sqlite3.Connection, session_id: str) -> list[Record]:
        found = (receipts.find(db, self._device_id, request_id) for request_id in self._request_ids)
        return [each for each in found if each and (each.operation, each.session_id) == ("message", session_id)]

    async def _read_on(self, chat: Chat) -> None:
        room_bytes = PASS_BYTES
        for _ in range(PASS_PAGES):
            if not (behind := [prompt for prompt in self._prompts.values() if not prompt.is_current(chat)]):
                return
            from_seq = min(prompt.progress.next_seq for prompt in behind)
            page = await self._dsh.newer(chat.id, from_seq, PAGE_EVENTS, room_bytes)
            if not page.events and from_seq <= page.cursor:
                if room_bytes == PASS_BYTES:
                    raise Unreadable(f"event {from_seq} is missing or over {PASS_BYTES} bytes")
                return
            room_bytes -= page.size_bytes
            for prompt in behind:
                unseen = [event for event in page.events if event["seq"] >= prompt.progress.next_seq]
                prompt.progress = fold(
                    prompt.progress, receipts.rpc_id(self._device_id, prompt.record.request_id), unseen
                )
                if prompt.progress.next_seq > page.cursor:
                    prompt.read_at = chat.revision

    async def _save(self, moved: Sequence[tuple[Record, Progress]]) -> None:
        """A checkpoint only saves reading, so a poll neither waits for it nor fails with it."""
        try:
            await self._db.write(_save_checkpoints, moved)
        except sqlite3.Error as error:
            log.warning("a checkpoint could not be stored: %s", error)


def _save_checkpoints(db: sqlite3.Connection, moved: Sequence[tuple[Record, Progress]]) -> None:
    for record, progress in moved:
        if len(checkpoint := progress.dumps()) <= MAX_CHECKPOINT_BYTES:
            receipts.save_checkpoint(db, record, checkpoint)


def _resume(record: Record) -> Progress:
    stored = Progress.loads(record.checkpoint) if record.checkpoint else None
    return stored or Progress(next_seq=record.first_seq, updated_at=record.created_at)


def unknown(request_id: str) -> Outcome:
    return Outcome(requestId=request_id, status="unknown", updatedAt=iso(0))


def _outcome(request_id: str, prompt: _Prompt | None, chat: Chat) -> Outcome:
    if prompt is None:
        return unknown(request_id)
    if prompt.record.status == "rejected":
        return Outcome(requestId=request_id, status="rejected", updatedAt=iso(prompt.record.updated_at))
    if not prompt.is_current(chat):
        return Outcome(requestId=request_id, status="unknown", updatedAt=iso(prompt.record.created_at))
    progress = prompt.progress
    outcome = Outcome(requestId=request_id, status=progress.status, updatedAt=iso(progress.updated_at))
    if progress.turn_id:
        outcome["turnId"] = progress.turn_id
    if progress.summary:
        outcome["summary"] = progress.summary
    if progress.waiting_for:
        outcome["waitingFor"] = progress.waiting_for
    return outcome
