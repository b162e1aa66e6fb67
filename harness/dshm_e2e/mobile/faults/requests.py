"""Faults at the recorder, which can tell one request from another."""

import re
from dataclasses import KW_ONLY

from dshm_e2e.core import Fault, Given, Missed, Mistake
from dshm_e2e.mobile.chaos_steps import ChaosStep, Effect
from dshm_e2e.mobile.faults.link import LINGERING_S
from dshm_e2e.net.links import Links
from dshm_e2e.net.recorder.client import Recorder, Trap

REQUESTS = {
    "message": ("POST", "/messages$"),
    "poll": ("GET", "/prompt-outcomes"),
    "capabilities": ("GET", "/capabilities$"),
    "stream": ("GET", "/events$"),
}


def _pattern(kind: str) -> tuple[str, str]:
    if route := re.fullmatch(r"([A-Z]+) (/\S+)", kind):
        return route[1], f"^{'[^/?]+'.join(map(re.escape, route[2].split('*')))}($|\\?)"
    if kind not in REQUESTS:
        cure = f"Name one of {', '.join(REQUESTS)}, or a route such as 'POST /v1/sessions/*/title'"
        raise Mistake(f"There is no kind of request called {kind!r}. {cure}.")
    return REQUESTS[kind]


class HoldRequest(Fault):
    """Stops the next such request short of the plugin, and gives a trap."""

    recorder: Given[Recorder]
    kind: str

    call, lasts = "network.hold_request", "scenario"
    text = "The next {kind} request is held"
    chaos = (ChaosStep("lose-message", 1, Effect.SURPRISES, {"kind": "message"}, decide=lambda trap: trap.lose()),)

    def strike(self) -> Trap:
        self._trap = self.recorder.trap("request", *_pattern(self.kind))
        return self._trap

    def prove(self) -> None:
        self._trap.wait_until_caught(LINGERING_S)

    def heal(self) -> None:
        self._trap.release()


class HoldReply(HoldRequest):
    """Stops the next reply to such a request that holds `saying` short of the phone, and gives a trap."""

    _: KW_ONLY
    saying: str = ""

    call = "network.hold_reply"
    text = "The next reply to a {kind} request is held"
    chaos = (ChaosStep("lose-reply", 1, Effect.SURPRISES, {"kind": "message"}, decide=lambda trap: trap.lose()),)

    def strike(self) -> Trap:
        self._trap = self.recorder.trap("reply", *_pattern(self.kind), self.saying)
        return self._trap


class HoldHeaders(HoldRequest):
    """Stops the next reply to such a request as it begins, even an event stream, and gives a trap."""

    call = "network.hold_headers"
    text = "The next reply to a {kind} request is held as it begins"
    chaos = (ChaosStep("cut-stream", 1, Effect.SURPRISES, {"kind": "stream"}, decide=lambda trap: trap.cut_short()),)

    def strike(self) -> Trap:
        self._trap = self.recorder.trap("headers", *_pattern(self.kind))
        return self._trap


class DeadPool(HoldRequest):
    """Swallows the next such request on a reused connection, and all later ones on the connections open then."""

    call = "network.dead_pool"
    text = "The connection that the next {kind} request reuses is dead"
    chaos = (ChaosStep("dead-pool", 1, Effect.SURPRISES, {"kind": "poll"}, decide=lambda trap: trap.swallow()),)

    def strike(self) -> Trap:
        self._trap = self.recorder.trap("reused", *_pattern(self.kind))
        self._trap.swallow()
        return self._trap


class Impersonate(Fault):
    """Shows new connections a certificate with the plugin's names and another key."""

    recorder: Given[Recorder]

    call, lasts = "network.impostor", "block"
    text = "An impostor takes the computer's place"
    chaos = (ChaosStep("impostor", 1, Effect.FAKES_CERTIFICATE | Effect.CUTS_OFF),)

    def strike(self) -> None:
        self.recorder.impersonate()

    def prove(self) -> None:
        if not self.recorder.impostor_meetings():
            raise Missed("the phone never met the impostor")

    def heal(self) -> None:
        self.recorder.stop_impersonating()


class LoginPage(Impersonate):
    """Cuts the connections to the relay, and shows new ones a certificate that no authority signed."""

    links: Given[Links]

    call = "network.login_page"
    text = "The network answers in the relay's place"
    chaos = (ChaosStep("login-page", 1, Effect.FAKES_CERTIFICATE | Effect.CUTS_OFF),)

    def strike(self) -> None:
        super().strike()
        try:
            self.links.redirect("relay", self.links.state("direct")["upstream"])
        except BaseException:
            super().heal()
            raise

    def heal(self) -> None:
        try:
            self.links.redirect("relay", None)
        finally:
            super().heal()
