"""Long requests whose phone may have left.

A phone that changes its network cannot close its old connections, and TCP takes a quarter of an hour to notice. Until
then those requests would hold the places that the same phone now needs.
"""

import asyncio
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field

SILENT_S = 10


@dataclass(eq=False)
class _LongRequest:
    device_id: str
    hang_up: Callable[[], None]
    heard_at: float
    ended: asyncio.Event = field(default_factory=asyncio.Event)


class LongRequests:
    """Those of one kind, of which a device may have `each`. It refuses none, which is left to their `Slots`."""

    def __init__(self, each: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._each, self._clock = each, clock
        self._open: list[_LongRequest] = []

    @asynccontextmanager
    async def join(self, device_id: str, hang_up: Callable[[], None]) -> AsyncIterator[Callable[[], None]]:
        """Makes room, if the device needs it and one of its own has been silent. Call what it gives on hearing more."""
        own = sorted((each for each in self._open if each.device_id == device_id), key=lambda each: each.heard_at)
        if len(own) >= self._each and self._clock() - own[0].heard_at >= SILENT_S:
            own[0].hang_up()
            await own[0].ended.wait()
        request = _LongRequest(device_id, hang_up, self._clock())

        def heard() -> None:
            request.heard_at = self._clock()

        self._open.append(request)
        try:
            yield heard
        finally:
            self._open.remove(request)
            request.ended.set()
