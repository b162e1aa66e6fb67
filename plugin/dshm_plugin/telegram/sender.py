"""The one writer to the group, so that the pace and a pause hold for answers and for the bot's own words alike."""

import asyncio
import logging
import sqlite3
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from dshm_plugin.clock import now_ms
from dshm_plugin.dsh.changes import Watch
from dshm_plugin.state.database import Database
from dshm_plugin.telegram import bot, latest, outbox
from dshm_plugin.telegram.bot import Outgoing
from dshm_plugin.telegram.outbox import Entry, Topic
from dshm_plugin.telegram.parts import label

PACE_S = 1.0
IDLE_S = 5.0
STORAGE_PAUSE_S = 10.0
MAX_NOTES = 100

log = logging.getLogger(__name__)


@dataclass
class _Note:
    """The bot's own words. They are kept only in memory."""

    message: Outgoing
    due_at: int = 0
    attempts: int = 0


class Sender:
    def __init__(
        self,
        db: Database,
        group_id: int,
        send: Callable[[Outgoing], Awaitable[None]],
        now: Callable[[], int] = now_ms,
    ) -> None:
        self._db, self._group_id, self._send, self._now = db, group_id, send, now
        self._notes: list[_Note] = []
        self._work = Watch(journal_only=False)

    def wake(self) -> None:
        self._work.wake()

    def tell(self, topic: Topic, text: str) -> None:
        self.post(Outgoing(topic, text))

    def post(self, message: Outgoing) -> None:
        if message.topic.group_id == self._group_id and len(self._notes) < MAX_NOTES:
            self._notes.append(_Note(message))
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
            if note := next((each for each in self._notes if each.due_at <= self._now()), None):
                await self._send_note(note)
            elif entry := await self._db.write(outbox.lease, self._group_id, self._now()):
                self._report(entry if entry.is_blocked else await self._send_part(entry))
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
            return await self._db.write(outbox.throttled, entry, str(failure))
        except bot.Temporary as failure:
            return await self._db.write(outbox.failed, entry, str(failure), self._now())
        except bot.Permanent as failure:
            if isinstance(failure, bot.BadMarkup) and part.is_html:
                return await self._db.write(outbox.made_plain, entry)
            return await self._db.write(outbox.rejected, entry, str(failure))
        return await self._db.write(outbox.delivered, entry)

    async def _send_note(self, note: _Note) -> None:
        note.attempts += 1
        try:
            await self._send(note.message)
        except bot.Throttled as failure:
            return await self._pause(failure)
        except bot.Temporary:
            if note.attempts < outbox.MAX_ATTEMPTS:
                note.due_at = self._now() + outbox.BACKOFF_MS[note.attempts - 1]
                return None
        except bot.Permanent:
            log.info("Telegram refused a note to topic %d", note.message.topic.thread_id)
        self._notes.remove(note)
        return None

    async def _pause(self, failure: bot.Throttled) -> None:
        log.warning("Telegram asked for a pause of %d ms", failure.retry_after_ms)
        try:
            await self._db.write(outbox.pause, self._group_id, failure.retry_after_ms, self._now())
        except sqlite3.Error:
            # What cannot be stored is still obeyed.
            await asyncio.sleep(failure.retry_after_ms / 1000)
            raise

    async def _idle(self) -> float:
        await self._db.write(latest.expire, self._now())
        due = [await self._db.read(outbox.next_due_at, self._group_id), *(note.due_at for note in self._notes)]
        return min([IDLE_S, *((each - self._now()) / 1000 for each in due if each is not None)])

    def _report(self, entry: Entry) -> None:
        run, state = label(entry.run_id), "done" if entry.next_part == len(entry.parts) else entry.state
        log.info("run %s is %s, with %d of %d parts sent", run, state, entry.next_part, len(entry.parts))
        if entry.is_blocked:
            # Its own topic may be the very thing that is gone.
            general = Topic(entry.group_id, outbox.GENERAL)
            self.tell(general, f"Run {run} is blocked: {entry.reason}\nSend /outbox here to retry or delete it.")
