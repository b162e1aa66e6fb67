"""The limit on connections that ask nothing. Each costs a TLS handshake, and no other limit sees them."""

from collections import Counter

from dshm_relay.allowance import ADDRESSES

SILENT_PER_MINUTE = 240


class SilentConnections:
    """It must judge before any credential is seen, so it spares every address that has ever shown a valid one."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._minute_ends = 0.0
        self._spared: dict[str, None] = {}

    def admit(self, address: str, now: float) -> bool:
        """Counts the connection as silent until it has spoken."""
        if now >= self._minute_ends:
            self._counts.clear()
            self._minute_ends = now + 60
        if address in self._spared or (address not in self._counts and len(self._counts) >= ADDRESSES):
            return True
        if self._counts[address] >= SILENT_PER_MINUTE:
            return False
        self._counts[address] += 1
        return True

    def spoke(self, address: str) -> None:
        if self._counts[address] > 1:
            self._counts[address] -= 1
        else:
            del self._counts[address]

    def spare(self, address: str) -> None:
        self._spared.pop(address, None)
        self._spared[address] = None
        if len(self._spared) > ADDRESSES:
            del self._spared[next(iter(self._spared))]
