"""Moves finished answers from DSH's journal to the outbox. It only reads the journal, and never asks the model."""

import asyncio
import logging
import sqlite3
from collections import defaultdict
from collections.abc import Sequence, Set

from dshm_plugin.chats.directory import Directory
from dshm_plugin.clock import now_ms
from dshm_plugin.dsh.changes import EVERY_SESSION, Changes
from dshm_plugin.dsh.channel import DshError
from dshm_plugin.dsh.client import Dsh
from dshm_plugin.errors import ApiError
from dshm_plugin.outcomes.fold import Progress, Unreadable
from dshm_plugin.outcomes.tracker import PAGE_EVENTS, PASS_BYTES
from dshm_plugin.state.database import Database
from dshm_plugin.telegram import latest, notes, outbox, parts, unsent, watches
from dshm_plugin.telegram.runs import Run
from dshm_plugin.telegram.sender import IDLE_S, STORAGE_PAUSE_S, Sender
from dshm_plugin.telegram.watches import Watch
from dshm_plugin.wire.text import one_line

SHORTEST_GAP_S = 0.1
WAITING = "waits for an answer or an approval. Give it on the computer or the phone."
NO_ROOM = "was not queued. It follows when there is room, or at once if you send /last."
UNCERTAIN = "DSH may not have got this prompt, and it will not be sent again. Look at the chat before you repeat it."
GONE = "This topic's chat is archived or no longer granted, so the answer stays on the computer."
UNREADABLE = "The chat's journal cannot be read. Look for the answer on the computer."
OVERDUE = "The task has not ended in seven days. Look for its answer on the computer."

log = logging.getLogger(__name__)


class Collector:
    def __init__(self, dsh: Dsh, db: Database, directory: Directory, changes: Changes, sender: Sender) -> None:
        self._dsh, self._db, self._directory, self._changes, self._sender = dsh, db, directory, changes, sender
        self._runs: dict[str, Run] = {}
        # For each run, the journal's revision when it was last read to its end.
        self._read_at: dict[str, str] = {}

    async def run(self) -> None:
        with self._changes.watch(EVERY_SESSION, journal_only=True) as change:
            while True:
                try:
                    await self.collect()
                except sqlite3.Error as error:
                    log.warning("an answer cannot be stored yet: %s", error)
                    await asyncio.sleep(STORAGE_PAUSE_S)
                await asyncio.sleep(SHORTEST_GAP_S)
                await change.wait(IDLE_S)

    async def collect(self) -> None:
        by_session: defaultdict[str, list[Watch]] = defaultdict(list)
        for watch in await self._db.read(watches.unfinished):
            by_session[watch.record.session_id].append(watch)
        for session_id, watched in by_session.items():
            try:
                await self._follow(session_id, watched)
            except DshError as error:
                log.warning("a journal cannot be read now: %s", error)
            except ApiError:
                await self._give_up(watched, GONE)
            except Unreadable as error:
                log.warning("a journal cannot be followed: %s", error)
                await self._give_up(watched, UNREADABLE)

    async def _follow(self, session_id: str, watched: Sequence[Watch]) -> None:
        chat = await self._directory.chat(watches.DEVICE_ID, session_id)
        await self._read_on(session_id, [self._run(each) for each in watched], chat.revision)
        # Prompts that shared a turn have one answer.
        turns: defaultdict[object, list[Watch]] = defaultdict(list)
        for watch in watched:
            turns[watch.topic, self._run(watch).progress.turn_id or watch.run_id].append(watch)
        for sharing in turns.values():
            await self._judge(sharing)

    async def _read_on(self, session_id: str, runs: Sequence[Run], revision: str) -> None:
        behind = [run for run in runs if self._read_at.get(run.id) != revision and not run.progress.is_final]
        while behind:
            from_seq = min(run.progress.next_seq for run in behind)
            page = await self._dsh.newer(session_id, from_seq, PAGE_EVENTS, PASS_BYTES)
            if not page.events and from_seq <= page.cursor:
                raise Unreadable(f"event {from_seq} is missing or over {PASS_BYTES} bytes")
            for run in behind:
                run.read(page.events)
            behind = [run for run in behind if run.progress.next_seq <= page.cursor and not run.progress.is_final]
        self._read_at.update({run.id: revision for run in runs})

    async def _judge(self, sharing: Sequence[Watch]) -> None:
        watch = sharing[0]
        run, record = self._run(watch), watch.record
        if run.is_over and (run.progress.status in ("completed", "failed") or not watch.is_copy):
            await self._finish(sharing, run.text, run.remark)
        elif run.is_over:
            await self._give_up(sharing, run.remark)
        elif record.status == "rejected":
            await self._give_up(sharing, f"DSH refused the prompt. {record.error_message}")
        elif now_ms() - record.created_at > outbox.KEPT_MS:
            await self._give_up(sharing, OVERDUE)
        elif watch.is_copy:
            return
        elif record.status == "uncertain" and not run.reached_dsh and not watch.was_warned:
            await self._db.write(_warn, watch, now_ms())
            self._sender.wake()
        elif run.awaited - watch.announced:
            await self._db.write(_announce, sharing, run.awaited, now_ms())
            self._sender.wake()

    async def _give_up(self, watched: Sequence[Watch], remark: str) -> None:
        """Whoever sent a prompt from the phone hears of its trouble there."""
        for watch in watched:
            if watch.is_copy:
                await self._db.write(watches.end, watch)
                self._forget([watch])
            else:
                await self._finish([watch], "", remark)

    async def _finish(self, sharing: Sequence[Watch], text: str, remark: str) -> None:
        watch = sharing[0]
        heading = await self._heading(watch.record.session_id) if watch.is_copy else ""
        answer = await asyncio.to_thread(parts.split, watch.run_id, text, before=heading, after=remark)
        await self._db.write(_store, sharing, answer, now_ms(), has_text=bool(text))
        self._forget(sharing)
        self._sender.wake()

    async def _heading(self, session_id: str) -> str:
        title = (await self._dsh.projections(session_id, ["title"])).get("title")
        return f"From the phone, in “{one_line(title)}”" if title else "From the phone"

    def _run(self, watch: Watch) -> Run:
        start = Progress(next_seq=watch.record.first_seq, updated_at=watch.record.created_at)
        return self._runs.setdefault(watch.run_id, Run(watch.run_id, start))

    def _forget(self, ended: Sequence[Watch]) -> None:
        for watch in ended:
            self._runs.pop(watch.run_id, None)
            self._read_at.pop(watch.run_id, None)


def _store(
    db: sqlite3.Connection, sharing: Sequence[Watch], answer: Sequence[parts.Part], now: int, *, has_text: bool
) -> None:
    """Ends the watches in the transaction that stores their answer, so a crash neither loses nor repeats it."""
    watch, *_ = sharing
    if not sum(watches.end(db, each) for each in sharing):
        return
    if outbox.add(db, watch.topic, watch.run_id, "answer", answer, now) == "full":
        label = parts.label(watch.run_id)
        log.warning("the outbox is full, so run %s was not queued", label)
        unsent.keep(db, watch.topic, watch.run_id, answer, now, wants_room=True)
        notes.tell(db, watch.topic, f"The outbox is full, so run {label} {NO_ROOM}", now)
    if has_text:
        latest.keep(db, watch.topic, watch.run_id, answer, now)


def _announce(db: sqlite3.Connection, sharing: Sequence[Watch], awaited: Set[str], now: int) -> None:
    """One note for each question or approval, however many prompts share the turn."""
    watch = sharing[0]
    fresh = awaited - {key for each in sharing for key in each.announced}
    if sum(watches.note_announced(db, each, awaited) for each in sharing):
        for _ in fresh:
            notes.tell(db, watch.topic, f"Run {parts.label(watch.run_id)} {WAITING}", now)


def _warn(db: sqlite3.Connection, watch: Watch, now: int) -> None:
    """The watch goes on, since the prompt may yet turn up in the journal."""
    if watches.note_warning(db, watch):
        notes.tell(db, watch.topic, f"Run {parts.label(watch.run_id)}: {UNCERTAIN}", now)
