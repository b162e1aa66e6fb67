"""What lies between the phone and the plugin: its requests, and the faults of its links."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager

from dshm_e2e.core import DEADLINE_S, Broken, EventLog, FaultOwner, Injector, until
from dshm_e2e.mobile.exchanges import Exchange, Requests


class Network(FaultOwner, name="network"):
    def __init__(self, log: EventLog, faults: Injector, requests: Requests, has_real_radio: Callable[[], bool]) -> None:
        self.faults = faults
        self._log, self._requests, self._has_real_radio = log, requests, has_real_radio

    def requests(self) -> list[Exchange]:
        """Every request of this scenario that got as far as the computer."""
        return self._requests.all()

    def messages(self) -> list[Exchange]:
        return self._requests.all(lambda exchange: exchange.is_message)

    def uploads(self) -> list[Exchange]:
        return self._requests.all(lambda exchange: exchange.is_upload)

    def body(self, exchange: Exchange) -> bytes:
        return self._requests.body(exchange)

    def held_poll(self, *, after: Exchange | None = None, within_s: float = DEADLINE_S) -> Exchange:
        """Waits until the app is in a long poll for outcomes."""
        first = after.number + 1 if after else 0
        wanted = f"the app to hold a {'new ' if after else ''}poll"
        with self._log.step(f"Expect {wanted}"):
            return self._latest(wanted, lambda each: each.is_held_poll and each.number >= first, within_s)

    def reply_to(self, command: str) -> Exchange:
        """Waits for the reply to a POST, by the last word of its route."""
        wanted = f"a reply to POST …/{command}"
        return self._latest(wanted, lambda e: e.method == "POST" and e.path.endswith(f"/{command}") and e.delivered)

    def expect_receipt_read(self, command: Exchange, status: str) -> None:
        """The app itself has read this command's receipt, and found it so."""

        def read() -> list[str | None]:
            return [e.receipt for e in self.requests() if e.method == "GET" and e.request_id == command.request_id]

        wanted = f"the app to read the receipt as {status}"
        with self._log.step(f"Expect {wanted}"):
            until(wanted, read, lambda receipts: status in receipts)

    def upload_under_way(self) -> Exchange:
        """Waits until part of a file has arrived."""
        with self._log.step("Expect an upload to be under way"):
            return self._latest("an upload", lambda each: each.is_upload and each.sent_bytes and not each.ended)

    def expect_cut(self, exchange: Exchange) -> None:
        """Proves that a fault struck this request.

        A real radio goes off without a word to the far end. There the request can only be seen to end.
        """
        until(
            f"the fault to cut {exchange.method} {exchange.path}",
            lambda: self.requests()[exchange.number],
            lambda seen: seen.ended if self._has_real_radio() else seen.was_cut,
            error=Broken,
        )

    def cutting_a_poll(self) -> AbstractContextManager[None]:
        """Runs a fault during a held poll, and proves that it cut that poll's connection."""
        return self.faults.block("network.cutting_a_poll", self._cutting_a_poll())

    def silent(self) -> AbstractContextManager[None]:
        """Proves an outage: no request arrives, and none is answered, while the block runs."""
        return self.faults.block("network.silent", self._silent())

    @contextmanager
    def _cutting_a_poll(self) -> Iterator[None]:
        poll = self.held_poll()
        yield
        self.expect_cut(poll)

    @contextmanager
    def _silent(self) -> Iterator[None]:
        before = self.requests()
        yield
        if passed := self._requests.all(lambda e: e.number >= len(before) or e.delivered > before[e.number].delivered):
            raise Broken(f"The outage leaked: {passed} got through it")

    def _latest(self, wanted: str, holds: Callable[[Exchange], object], within_s: float = DEADLINE_S) -> Exchange:
        return until(wanted, lambda: self._requests.all(holds), within_s=within_s)[-1]
