"""The one writer to the group, so that the pace and a pause hold for answers and for the bot's own words alike."""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable, Callable

from dshm_plugin.clock import now_ms
from dshm_plugin.dsh.changes import Watch
from dshm_plugin.state.database import Database, Query
from dshm_plugin.telegram import bot, latest, notes, outbox, unsent
from dshm_plugin.telegram.notes import Note, Outgoing
from dshm_plugin.telegram.outbox import Entry, Topic
from dshm_plugin.telegram.parts import label

PACE_S = 1.0
IDLE_S = 5.0
STORAGE_PAUSE_S = 10.0

log = logging.getLogger(__name__)


class Sender:
    def __init__(
        self,
        db: Database,
        group_id: int,
        send: Callable[[Outgoing], Awaitable[None]],
        now: Callable[[], int] = now_ms,
        on_settled: outbox.OnSettled = lambda _: None,
    ) -> None:
        self._on_settled = on_settled
        self._db, self._group_id, self._send, self._now = db, group_id, send, now
        self._work = Watch(journal_only=False)

    def wake(self) -> None:
        self._work.wake()

    async def tell(self, topic: Topic, text: str) -> None:
        await self.post(Outgoing(topic, text))

    async def tell_once(self, topic: Topic, text: str) -> None:
        await self._db.write(notes.tell_once, topic, text, self._now())
        self.wake()

    async def post(self, message: Outgoing) -> None:
        await self._db.write(notes.post, message, self._now())
        self.wake()

    async def run(self) -> None:
        while True:
            rest_s, idle_s = await self.step()
            await asyncio.sleep(rest_s)
            await self._work.wait(idle_s)

    async def step(self) -> tuple[float, float]:
        """Sends one message at most. Returns how long to rest whatever happens, and how long then to wait for work."""
        try:
            if (paused_ms := await self._db.read(outbox.paused_until, self._group_id) - self._now()) > 0:
                return min(paused_ms / 1000, IDLE_S), 0
            turn = await self._db.write(_take_turn, self._group_id, self._now())
            if isinstance(turn, Note):
                await self._send_note(turn)
            elif turn:
                _log(turn if turn.is_blocked else await self._send_part(turn))
            else:
                return 0, await self._idle()
        except outbox.Stale:
            log.info("an entry was removed while it was being sent")
        except sqlite3.Error as error:
            log.warning("the outbox cannot be stored now: %s", error)
            return STORAGE_PAUSE_S, 0
        return PACE_S, 0

    async def _send_part(self, entry: Entry) -> Entry:
        part = entry.parts[entry.next_part]
        try:
            await self._send(Outgoing(entry.topic, part.text, part.is_html))
        except bot.Throttled as failure:
            await self._pause(failure)
            return await self._save(outbox.throttled, entry, str(failure))
        except bot.Temporary as failure:
            return await self._save(outbox.failed, entry, str(failure), self._now())
        except bot.Permanent as failure:
            if isinstance(failure, bot.BadMarkup) and part.is_html:
                return await self._save(outbox.made_plain, entry)
            return await self._save(outbox.rejected, entry, str(failure))
        return await self._save(outbox.delivered, entry)

    async def _save[**P](self, outcome: Query[P, Entry], *args: P.args, **kwargs: P.kwargs) -> Entry:
        def change(db: sqlite3.Connection) -> Entry:
            if (entry := outcome(db, *args, **kwargs)).is_delivered:
                self._on_settled(entry)
            return _reported(db, entry, self._now())

        return await self._db.write(change)

    async def _send_note(self, note: Note) -> None:
        try:
            await self._send(note.message)
        except bot.Throttled as failure:
            await self._pause(failure)
            await self._db.write(notes.throttled, note)
        except bot.Temporary:
            await self._db.write(notes.failed, note, self._now())
        except bot.Permanent:
            log.info("Telegram refused a note to topic %d", note.message.topic.thread_id)
            await self._db.write(notes.refused, note, self._now())
        else:
            await self._db.write(notes.remove, note)

    async def _pause(self, failure: bot.Throttled) -> None:
        log.warning("Telegram asked for a pause of %d ms", failure.retry_after_ms)
        try:
            await self._db.write(outbox.pause, self._group_id, failure.retry_after_ms, self._now())
        except sqlite3.Error:
            # What cannot be stored is still obeyed.
            await asyncio.sleep(failure.retry_after_ms / 1000)
            raise

    async def _idle(self) -> float:
        due = [await self._db.read(each.next_due_at, self._group_id) for each in (outbox, notes)]
        return min([IDLE_S, *((each - self._now()) / 1000 for each in due if each is not None)])


def _take_turn(db: sqlite3.Connection, group_id: int, now: int) -> Note | Entry | None:
    latest.expire(db, now)
    unsent.tidy(db, group_id, now)
    if note := notes.first_due(db, group_id, now):
        return note
    entry = outbox.lease(db, group_id, now)
    return _reported(db, entry, now) if entry else None


def _reported(db: sqlite3.Connection, entry: Entry, now: int) -> Entry:
    """General hears of a block, since the entry's own topic may be the very thing that is gone."""
    if entry.is_blocked:
        text = f"Run {label(entry.run_id)} is blocked: {entry.reason}\nSend /outbox here to retry or delete it."
        notes.tell(db, Topic(entry.group_id, outbox.GENERAL), text, now)
    return entry


def _log(entry: Entry) -> None:
    run, state = label(entry.run_id), "done" if entry.is_delivered else entry.state
    log.info("run %s is %s, with %d of %d parts sent", run, state, entry.next_part, len(entry.parts))
