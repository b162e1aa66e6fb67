"""How often one address, and all of them together, may call."""

from dshm_relay import wire

CONNECTIONS_PER_MINUTE = 240
UPGRADES_PER_MINUTE = 120
ALL_UPGRADES_PER_MINUTE = 1200
ADDRESSES = 16_384


class PerAddress:
    """A window of a minute for each address, in bounded memory: with the table full, new addresses wait."""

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
        self._connections = PerAddress(CONNECTIONS_PER_MINUTE)
        self._upgrades = PerAddress(UPGRADES_PER_MINUTE)
        self._all_upgrades = wire.Window(ALL_UPGRADES_PER_MINUTE, 60)

    def take_connection(self, address: str, now: float) -> bool:
        return self._connections.take(address, now)

    def take_upgrade(self, address: str, now: float) -> bool:
        """An address over its own limit uses up nothing of the others'."""
        return self._upgrades.take(address, now) and self._all_upgrades.take(now)
