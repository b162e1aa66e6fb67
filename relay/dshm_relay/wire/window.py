"""The counter behind every rate limit."""

import math


class Window:
    """A fixed window, which begins with the first event after the last one ran out."""

    __slots__ = ("_count", "_ends_at", "_limit", "_span_s")

    def __init__(self, limit: int, span_s: float) -> None:
        self._limit = limit
        self._span_s = span_s
        self._ends_at = -math.inf
        self._count = 0

    def advance(self, now: float) -> None:
        """Begins a new window if this one has run out."""
        if now >= self._ends_at:
            self._ends_at = now + self._span_s
            self._count = 0

    def take(self, now: float) -> bool:
        """Counts an event, and says whether it is within the limit."""
        self.advance(now)
        self._count += 1
        return self._count <= self._limit

    def refund(self) -> None:
        """Forgets one event. Nothing can be saved up for later."""
        if self._count:
            self._count -= 1
