"""Staying under the relay's rate limits, which end a socket without warning."""

import math


class Pace:
    """A leaky bucket. Whoever waits as long as it says sends at most `burst + 1 + per_s * t` events in t seconds."""

    def __init__(self, *, burst: int, per_s: float) -> None:
        self._step_s = 1 / per_s
        self._slack_s = burst * self._step_s
        self._empty_at = -math.inf

    def spend(self, now: float) -> float:
        """Counts an event, and returns how many seconds to wait before the next."""
        self._empty_at = max(self._empty_at, now) + self._step_s
        return max(0.0, self._empty_at - self._slack_s - now)

    def refund(self) -> None:
        self._empty_at -= self._step_s
