"""The phone's clock, and what its readings mean on this computer's."""

import math
import time

from dshm_e2e.core import Broken
from dshm_e2e.phone.device.session import Session, Unsupported

# Within this a clock counts as right, and a jump as made.
TOLERANCE_S = 30.0
READINGS = 3


def offset_s(before: float, reading: float, after: float) -> float:
    """How far ahead the phone is, given this computer's time before and after a reading of the phone's.

    Of the possible answers it is the smallest, so that nothing on the phone is dated earlier than it happened,
    unless the clocks may simply agree.
    """
    return 0.0 if before - 0.001 <= reading <= after else reading - after


class Clock:
    def __init__(self, session: Session) -> None:
        self._session = session
        # From which time on the phone's clock each offset applies.
        self._offsets: list[tuple[float, float]] = []

    def on_host(self, phone_time: float) -> float:
        """Both are seconds since the epoch."""
        if not self._offsets:
            self._offsets = [(-math.inf, self._measure())]
        return phone_time - next(offset for since, offset in reversed(self._offsets) if since <= phone_time)

    def jump(self, seconds: float) -> None:
        """Sets the clock forward. Timers that count elapsed time do not notice, as on any phone."""
        if seconds <= 0:
            raise ValueError(f"The clock can only jump forward, not by {seconds:g} s")
        before = self._measure()
        target = time.time() + before + seconds
        self._session.shell("settings", "put", "global", "auto_time", 0)
        after = self._set(target)
        self._offsets = [*(self._offsets or [(-math.inf, before)]), (math.floor(target), after)]

    def reset(self) -> None:
        offset = self._measure()
        if abs(offset) > TOLERANCE_S:
            offset = self._set(time.time())
            self._session.shell("settings", "put", "global", "auto_time", 1)
        self._offsets = [(-math.inf, offset)]

    def booted(self) -> None:
        before, self._offsets = self._offsets, [(-math.inf, self._measure())]
        if before and abs(before[-1][1] - self._offsets[0][1]) > TOLERANCE_S:
            raise Unsupported("This phone forgets a changed clock when it is switched off")

    def _set(self, phone_time: float) -> float:
        wanted = phone_time - time.time()
        self._session.shell("cmd", "alarm", "set-time", round(phone_time * 1000))
        offset = self._measure()
        if abs(offset - wanted) > TOLERANCE_S:
            raise Broken(f"Wanted the phone's clock {wanted:.0f} s ahead, but it is {offset:.0f} s ahead")
        return offset

    def _measure(self) -> float:
        offsets = [self._read_offset() for _ in range(READINGS)]
        return 0.0 if not any(offsets) else max(filter(None, offsets))

    def _read_offset(self) -> float:
        before = time.time()
        reading = float(self._session.shell("date", "+%s.%N"))
        return offset_s(before, reading, time.time())
