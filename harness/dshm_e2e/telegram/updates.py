"""The queue behind `getUpdates`."""

import asyncio
from collections.abc import Mapping
from contextlib import suppress

from dshm_e2e.telegram.groups import Json, Refusal

FIRST_UPDATE_ID = 500_000
MAX_BATCH = 100


class Updates:
    def __init__(self) -> None:
        self.next_id = FIRST_UPDATE_ID
        self.unconfirmed: list[Json] = []
        self._poller = asyncio.Event()

    def add(self, update: Json) -> int:
        self.unconfirmed.append({"update_id": self.next_id, **update})
        self.next_id += 1
        self._poller.set()
        return self.next_id - 1

    async def poll(self, parameters: Mapping[str, str]) -> list[Json]:
        """An offset confirms every update before it. A negative one keeps only so many of the newest."""
        offset = int(parameters.get("offset", 0))
        kept = self.unconfirmed[offset:] if offset < 0 else self.unconfirmed
        self.unconfirmed = [each for each in kept if each["update_id"] >= offset]
        self._poller.set()
        woken = self._poller = asyncio.Event()
        if not self.unconfirmed:
            with suppress(TimeoutError):
                await asyncio.wait_for(woken.wait(), int(parameters.get("timeout", 0)))
        if self._poller is not woken:
            raise Refusal(409, "Conflict: terminated by other getUpdates request")
        limit = min(max(int(parameters.get("limit", MAX_BATCH)), 1), MAX_BATCH)
        return [each for each in self.unconfirmed if each["update_id"] >= offset][:limit]
