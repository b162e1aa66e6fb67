"""How often one address, and all of them together, may fail. A valid credential is never counted or held up here."""

from dshm_relay import wire

FAILURES_PER_MINUTE = 120
ALL_FAILURES_PER_MINUTE = 1200
ADDRESSES = 16_384


class PerAddress:
    """A window of a minute for each address, in bounded memory: with the table full, a new address gets none."""

    def __init__(self, limit: int) -> None:
        self._limit = limit
        self._windows: dict[str, tuple[float, wire.Window]] = {}

    def take(self, address: str, now: float) -> bool:
        self._forget_lapsed(now)
        if address not in self._windows:
            if len(self._windows) >= ADDRESSES:
                return False
            self._windows[address] = (now + 60, wire.Window(self._limit, 60))
        return self._windows[address][1].take(now)

    def _forget_lapsed(self, now: float) -> None:
        """The table is in the order in which its windows began."""
        while self._windows and self._windows[oldest := next(iter(self._windows))][0] <= now:
            del self._windows[oldest]


class Allowance:
    def __init__(self) -> None:
        self._each = PerAddress(FAILURES_PER_MINUTE)
        self._all = wire.Window(ALL_FAILURES_PER_MINUTE, 60)

    def take(self, address: str, now: float) -> bool:
        """An address over its own limit uses up nothing of the others'."""
        return self._each.take(address, now) and self._all.take(now)
