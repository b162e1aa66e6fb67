"""The queue behind `getUpdates`."""

import asyncio
import json
import time
from collections.abc import Callable, Mapping
from contextlib import suppress

from dshm_e2e.mobile.telegram.groups import BotApiError, Json

FIRST_UPDATE_ID = 500_000
MAX_BATCH = 100
KEPT_S = 24 * 3600
# How far an offset may lie past the next id.
MAX_LEAD = 10


class Updates:
    def __init__(self, now: Callable[[], float] = time.time) -> None:
        self._now = now
        self._added_at: dict[int, float] = {}
        self._wanted: list[str] = []
        self.next_id = FIRST_UPDATE_ID
        self.unconfirmed: list[Json] = []
        self._poller = asyncio.Event()

    def add(self, update: Json) -> int:
        """One of a kind that the bot's polls have not asked for is dropped."""
        if not self._wanted or update.keys() <= set(self._wanted):
            self.unconfirmed.append({"update_id": self.next_id, **update})
            self._added_at[self.next_id] = self._now()
            self._poller.set()
        self.next_id += 1
        return self.next_id - 1

    async def poll(self, parameters: Mapping[str, str]) -> list[Json]:
        """An offset confirms every update before it, unless it is far ahead. A negative one keeps only so many."""
        if (offset := int(parameters.get("offset", 0))) > self.next_id + MAX_LEAD:
            offset = 0
        if "allowed_updates" in parameters:
            self._wanted = json.loads(parameters["allowed_updates"])
        fresh = [each for each in self.unconfirmed if self._now() - self._added_at[each["update_id"]] < KEPT_S]
        kept = fresh[offset:] if offset < 0 else fresh
        self.unconfirmed = [each for each in kept if each["update_id"] >= offset]
        self._poller.set()
        woken = self._poller = asyncio.Event()
        if not self.unconfirmed:
            with suppress(TimeoutError):
                await asyncio.wait_for(woken.wait(), int(parameters.get("timeout", 0)))
        if self._poller is not woken:
            raise BotApiError(409, "Conflict: terminated by other getUpdates request")
        limit = min(max(int(parameters.get("limit", MAX_BATCH)), 1), MAX_BATCH)
        return [each for each in self.unconfirmed if each["update_id"] >= offset][:limit]
