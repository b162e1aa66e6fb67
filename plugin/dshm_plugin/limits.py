"""Counters that refuse with 429: how often something may happen, and how much of it may go on at once."""

import time
from collections import Counter, OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from dshm_plugin.errors import ApiError

WINDOW_S = 60


class Rate:
    """A fixed window for each key, which opens with that key's first hit."""

    def __init__(self, what: str, limit: int, clock: Callable[[], float] = time.monotonic) -> None:
        self._what, self._limit, self._clock = what, limit, clock
        self._windows: OrderedDict[str, tuple[float, int]] = OrderedDict()

    def hit(self, key: str = "") -> None:
        if self.count(key) > self._limit:
            raise ApiError("rate_limited", f"Over {self._limit} {self._what} a minute; try again in a minute.")

    def count(self, key: str) -> int:
        """A hit that is never refused. Returns how many the window now has."""
        now = self._clock()
        while self._windows and now >= next(iter(self._windows.values()))[0] + WINDOW_S:
            self._windows.popitem(last=False)
        opened, hits = self._windows.get(key, (now, 0))
        self._windows[key] = opened, hits + 1
        return hits + 1


class Slots:
    """An amount shared by all keys, of which one key may hold only a part."""

    def __init__(self, what: str, *, total: int, each: int | None = None) -> None:
        self._what, self._total, self._each = what, total, each or total
        self._held: Counter[str] = Counter()

    @contextmanager
    def hold(self, key: str = "", amount: int = 1) -> Iterator[None]:
        if self._held[key] + amount > self._each or self._held.total() + amount > self._total:
            raise ApiError("rate_limited", f"Too many {self._what} at once; try again later.")
        self._held += Counter({key: amount})
        try:
            yield
        finally:
            self._held -= Counter({key: amount})
