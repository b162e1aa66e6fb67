"""What lies between the phone and the plugin: its requests, and the faults of its links."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

from dshm_e2e.errors import Broken
from dshm_e2e.history.events import State
from dshm_e2e.history.exchanges import Exchange
from dshm_e2e.recorder.client import Trap
from dshm_e2e.scenario.phone_links import PhoneLinks
from dshm_e2e.waiting import until

type Request = Literal["message", "poll", "capabilities"]

REQUESTS: dict[Request, tuple[str, str]] = {
    "message": ("POST", "/messages$"),
    "poll": ("GET", "/prompt-outcomes"),
    "capabilities": ("GET", "/capabilities$"),
}


class Network(PhoneLinks):
    def requests(self) -> list[Exchange]:
        """Every request of this scenario that got as far as the computer."""
        return self._rig.exchanges()

    def messages(self) -> list[Exchange]:
        return self._those(lambda exchange: exchange.is_message)

    def uploads(self) -> list[Exchange]:
        return [exchange for exchange in self.requests() if exchange.is_upload]

    def body(self, exchange: Exchange) -> bytes:
        return self._rig.stack.recorder.body(exchange)

    def held_poll(self) -> Exchange:
        """Waits until the app is in a long poll for outcomes."""
        with self._rig.notes.step("Expect the app to hold a poll"):
            return until("a held poll", lambda: self._those(lambda exchange: exchange.is_held_poll))[-1]

    def upload_under_way(self) -> Exchange:
        """Waits until part of a file has arrived."""
        with self._rig.notes.step("Expect an upload to be under way"):
            return until("an upload", lambda: self._those(lambda e: e.is_upload and e.sent_bytes and not e.ended))[-1]

    def expect_cut(self, exchange: Exchange) -> None:
        """Proves that a fault struck this request."""
        until(f"{exchange} to be cut", lambda: self.requests()[exchange.number], lambda e: e.was_cut, error=Broken)

    def hold_request(self, kind: Request) -> Trap:
        """The next such request stops short of the plugin, until the trap is told to release or lose it."""
        with self._rig.notes.fault(f"The next {kind} request is held"):
            return self._rig.stack.recorder.trap("request", *REQUESTS[kind])

    def hold_reply(self, kind: Request, *, saying: str = "") -> Trap:
        """The plugin handles the request, and its reply stops short of the phone."""
        with self._rig.notes.fault(f"The next reply to a {kind} request is held"):
            return self._rig.stack.recorder.trap("reply", *REQUESTS[kind], saying)

    @contextmanager
    def impostor(self) -> Iterator[None]:
        """New connections meet another certificate. Proves that one did."""
        recorder = self._rig.stack.recorder
        with self._rig.notes.fault("An impostor takes the computer's place"):
            self._rig.notes.enter(State.REFUSED)
            recorder.impersonate()
        yield
        if not recorder.impostor_meetings():
            raise Broken("The fault missed: the phone never met the impostor")
        with self._rig.notes.step("The computer is back"):
            recorder.heal()
            self._rig.notes.leave(State.REFUSED)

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

    def _those(self, holds: Callable[[Exchange], object]) -> list[Exchange]:
        return list(filter(holds, self.requests()))
