"""The phone's time: timers, the time since boot, and a date that can be set."""

import time
from collections.abc import Callable
from typing import Protocol


class Timer(Protocol):
    def cancel(self) -> None: ...


class Timers(Protocol):
    """An event loop, as far as the rules need one."""

    def time(self) -> float: ...

    def call_later(self, delay: float, callback: Callable[[], object], /) -> Timer: ...


class SystemClock:
    def __init__(self, timers: Timers) -> None:
        self._timers = timers
        self._boot_s = timers.time()
        self.offset_ms = 0

    def boot(self) -> None:
        self._boot_s = self._timers.time()

    def since_boot_s(self) -> float:
        return self._timers.time() - self._boot_s

    def after(self, delay_s: float, action: Callable[[], object]) -> Timer:
        return self._timers.call_later(delay_s, action)

    def epoch_ns(self) -> int:
        return time.time_ns() + self.offset_ms * 1_000_000

    def epoch_ms(self) -> int:
        return self.epoch_ns() // 1_000_000

    def set_epoch_ms(self, epoch_ms: int) -> None:
        """Moves the date. Timers and the time since boot run on as before."""
        self.offset_ms += epoch_ms - self.epoch_ms()
