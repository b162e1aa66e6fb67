"""What lies between the phone and the plugin: its requests, and the faults of its links."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Literal

from dshm_e2e.core.errors import Broken
from dshm_e2e.core.waiting import DEADLINE_S, until
from dshm_e2e.mobile.history.exchanges import Exchange
from dshm_e2e.mobile.phone_links import PhoneLinks
from dshm_e2e.net.recorder.client import Trap

type Request = Literal["message", "poll", "capabilities", "stream"]

REQUESTS: dict[Request, tuple[str, str]] = {
    "message": ("POST", "/messages$"),
    "poll": ("GET", "/prompt-outcomes"),
    "capabilities": ("GET", "/capabilities$"),
    "stream": ("GET", "/events$"),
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

    def held_poll(self, *, after: Exchange | None = None, within_s: float = DEADLINE_S) -> Exchange:
        """Waits until the app is in a long poll for outcomes."""
        first = after.number + 1 if after else 0
        wanted = f"the app to hold a {'new ' if after else ''}poll"
        with self._rig.notes.step(f"Expect {wanted}"):
            polls = until(
                wanted, lambda: self._those(lambda e: e.is_held_poll and e.number >= first), within_s=within_s
            )
        return polls[-1]

    def reply_to(self, command: str) -> Exchange:
        """Waits for the reply to a POST, by the last word of its route."""

        def is_answered(exchange: Exchange) -> bool:
            return exchange.method == "POST" and exchange.path.endswith(f"/{command}") and exchange.delivered

        return until(f"a reply to POST …/{command}", lambda: self._those(is_answered))[-1]

    def expect_receipt_read(self, command: Exchange, status: str) -> None:
        """The app itself has read this command's receipt, and found it so."""
        wanted = f"the app to read the receipt as {status}"
        with self._rig.notes.step(f"Expect {wanted}"):
            until(
                wanted,
                lambda: [
                    e.receipt for e in self.requests() if e.method == "GET" and e.request_id == command.request_id
                ],
                lambda receipts: status in receipts,
            )

    def upload_under_way(self) -> Exchange:
        """Waits until part of a file has arrived."""
        with self._rig.notes.step("Expect an upload to be under way"):
            return until("an upload", lambda: self._those(lambda e: e.is_upload and e.sent_bytes and not e.ended))[-1]

    def expect_cut(self, exchange: Exchange) -> None:
        """Proves that a fault struck this request.

        A real radio goes off without a word to the far end. There the request can only be seen to end.
        """
        resets = self._rig.phone is None or self._rig.phone.handset.embedded
        until(
            f"the fault to cut {exchange.method} {exchange.path}",
            lambda: self.requests()[exchange.number],
            lambda seen: seen.was_cut if resets else seen.ended,
            error=Broken,
        )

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
            recorder.impersonate()
        yield
        if not recorder.impostor_meetings():
            raise Broken("The fault missed: the phone never met the impostor")
        with self._rig.notes.cure("The computer is back"):
            recorder.heal()

    @contextmanager
    def login_page(self) -> Iterator[None]:
        """Connections to the relay are cut, and new ones meet a certificate that no authority signed."""
        relay = self._links.upstream("relay")
        with self.impostor():
            with self._rig.notes.fault("The network answers in the relay's place"):
                self._links.redirect("relay", self._links.upstream("direct"))
            try:
                yield
            finally:
                self._links.redirect("relay", relay)

    @contextmanager
    def cutting_a_poll(self) -> Iterator[None]:
        """Runs a fault during a held poll, and proves that it cut that poll's connection."""
        poll = self.held_poll()
        yield
        self.expect_cut(poll)

    @contextmanager
    def silent(self) -> Iterator[None]:
        """Proves an outage: no request arrives, and none is answered, while the block runs."""
        before = {exchange.number: exchange.delivered for exchange in self.requests()}
        yield
        if passed := self._those(lambda exchange: before.get(exchange.number) != exchange.delivered):
            raise Broken(f"The outage leaked: {passed} got through it")

    def _those(self, holds: Callable[[Exchange], object]) -> list[Exchange]:
        return list(filter(holds, self.requests()))
