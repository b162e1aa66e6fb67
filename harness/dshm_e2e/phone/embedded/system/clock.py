"""The phone's time: timers, the time since boot, and a date that can be set."""

import time
from asyncio import AbstractEventLoop


class SystemClock:
    def __init__(self, loop: AbstractEventLoop) -> None:
        self._loop = loop
        self._boot_s = loop.time()
        self.offset_ms = 0
        self.after = loop.call_later

    def boot(self) -> None:
        self._boot_s = self._loop.time()

    def since_boot_s(self) -> float:
        return self._loop.time() - self._boot_s

    def since_boot_ms(self) -> int:
        return round(self.since_boot_s() * 1000)

    def epoch_ns(self) -> int:
        return time.time_ns() + self.offset_ms * 1_000_000

    def epoch_ms(self) -> int:
        return self.epoch_ns() // 1_000_000

    def set_epoch_ms(self, epoch_ms: int) -> None:
        """Moves the date. Timers and the time since boot run on as before."""
        self.offset_ms += epoch_ms - self.epoch_ms()
