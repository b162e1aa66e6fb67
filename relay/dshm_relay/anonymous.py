"""The connections that have shown no valid credential yet, which give way when the relay is full."""

import asyncio


class AnonymousConnections:
    def __init__(self) -> None:
        self._sources: dict[asyncio.Task[None], str] = {}
        self._by_source: dict[str, dict[asyncio.Task[None], None]] = {}

    def add(self, connection: asyncio.Task[None], source: str) -> None:
        self._sources[connection] = source
        self._by_source.setdefault(source, {})[connection] = None

    def discard(self, connection: asyncio.Task[None]) -> None:
        if (source := self._sources.pop(connection, None)) is not None:
            del self._by_source[source][connection]
            if not self._by_source[source]:
                del self._by_source[source]

    def drop_one(self) -> bool:
        """The oldest of the address that has the most, since an honest caller has few and speaks at once."""
        if not self._by_source:
            return False
        most = max(self._by_source.values(), key=len)
        oldest = next(iter(most))
        self.discard(oldest)
        oldest.cancel()
        return True
