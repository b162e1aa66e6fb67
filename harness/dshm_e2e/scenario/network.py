"""What lies between the phone and the plugin: its requests, and the faults of its links."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from dshm_e2e.errors import Broken
from dshm_e2e.history.exchanges import Exchange
from dshm_e2e.scenario.rig import Rig
from dshm_e2e.waiting import until


class Network:
    def __init__(self, rig: Rig) -> None:
        self._rig = rig

    def requests(self) -> list[Exchange]:
        """Every request of this scenario that got as far as the computer."""
        return self._rig.exchanges()

    def uploads(self) -> list[Exchange]:
        return [exchange for exchange in self.requests() if exchange.is_upload]

    def body(self, exchange: Exchange) -> bytes:
        return self._rig.stack.recorder.body(exchange)

    def held_poll(self) -> Exchange:
        """Waits until the app is in a long poll for outcomes."""
        with self._rig.notes.step("Expect the app to hold a poll"):
            return until("a held poll", lambda: self._those(lambda exchange: exchange.is_held_poll))[-1]

    @contextmanager
    def cutting_a_poll(self) -> Iterator[None]:
        """Runs a fault during a held poll, and proves that it cut that poll's connection.

        A real radio goes off without a word to the far end. There the poll can only be seen to end.
        """
        poll = self.held_poll()
        yield
        resets = self._rig.phone is not None and self._rig.phone.handset.embedded
        until(
            "the fault to cut the held poll",
            lambda: self.requests()[poll.number],
            lambda exchange: exchange.was_cut if resets else exchange.ended,
            error=Broken,
        )

    @contextmanager
    def silent(self) -> Iterator[None]:
        """Proves an outage: no request arrives, and none is answered, while the block runs."""
        before = {exchange.number: exchange.delivered for exchange in self.requests()}
        yield
        if passed := self._those(lambda exchange: before.get(exchange.number) != exchange.delivered):
            raise Broken(f"The outage leaked: {passed} got through it")

    def _those(self, holds: Callable[[Exchange], bool]) -> list[Exchange]:
        return list(filter(holds, self.requests()))
