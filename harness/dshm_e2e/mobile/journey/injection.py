"""The faults that the sweep puts at the points of a journey. Each is made of registered faults."""

import json
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta
from typing import Any, Literal

from dshm_e2e.core import Broken, Failed, Missed, Mistake, waiting
from dshm_e2e.mobile.app.notices import Ongoing
from dshm_e2e.mobile.app.phone import Phone
from dshm_e2e.mobile.chat import Chat, unique
from dshm_e2e.mobile.computer import Computer
from dshm_e2e.mobile.journey.agent import Agent
from dshm_e2e.mobile.journey.coping import Coping
from dshm_e2e.mobile.journey.moving_on import MOVES, MovingOn
from dshm_e2e.mobile.network import Network

type PointKind = Literal["request", "call", "write", "pause"]

SLOW_REPLY_S = 6
SLOW_CALL_S = 3
# The app waits 15 s for a reply, and 12 s for a receipt.
HANGING_S = 20
# The app's screens try for about a minute before they leave it to the user.
OUTAGE_S = 70
IDLE = timedelta(hours=2)
ERRORS = {503: "unavailable", 429: "rate_limited", 404: "not_found"}

FAULTS_AT: dict[PointKind, tuple[str, ...]] = {
    "request": ("lost", "reply-lost", "reply-cut", "slow", "503", "429", "404", "page", "dead-pool", *MOVES),
    "call": ("call-slow", "call-fails", "call-hangs", "dsh-dies-before", "dsh-dies-after"),
    "write": ("dies-before", "dies-after", "disk-full"),
    "pause": (
        *("kill", "reboot", "rotate", "network-change", "no-signal", "long-outage", "long-idle"),
        *("desktop-stops", "desktop-answers", "desktop-archives", "desktop-renames"),
    ),
}


@dataclass(frozen=True)
class PointFaults:
    coping: Coping
    agent: Agent
    phone: Phone
    network: Network
    computer: Computer
    moving_on: MovingOn

    def inject(self, fault: str, at: str, chat: Chat | None) -> None:
        kind = next((kind for kind, faults in FAULTS_AT.items() if fault in faults), None)
        if not kind:
            names = ", ".join(name for faults in FAULTS_AT.values() for name in faults)
            raise Mistake(f"A journey has no fault called {fault!r}. Name one of {names}.")
        if bool(at) == (kind == "pause"):
            raise Broken(f"The fault {fault!r} {'takes no point' if at else f'needs the {kind} that it strikes'}.")
        self.coping.has_met_a_fault = True
        if kind == "pause":
            self._between_steps(fault, chat)
        else:
            {"request": self._at_request, "call": self._at_call, "write": self._at_write}[kind](fault, at)

    def give_up_waiting(self) -> None:
        """A trap that catches something after this is no longer followed by its kill or its move."""
        if self.coping.waiting:
            self.coping.waiting.clear()
            self._miss("its moment never came")

    def _at_request(self, fault: str, route: str) -> None:
        network = self.network
        match fault:
            case "lost":
                network.hold_request(route).lose()
            case "reply-lost":
                network.hold_headers(route).lose()
            case "reply-cut":
                network.hold_headers(route).cut_short()
            case "slow":
                network.hold_headers(route).release(after_s=SLOW_REPLY_S)
            case "dead-pool":
                network.dead_pool(route)
            case "page":
                # A command is let through first, so that the page hides that it ran.
                (network.hold_request if route.startswith("GET") else network.hold_reply)(route).answer_with_page(502)
            case move if move in MOVES:
                self.moving_on.during(route, move)
            case status:
                error = {"code": ERRORS[int(status)], "message": "Not now.", "retryable": status != "404"}
                headers = {"Content-Type": "application/json"} | ({"Retry-After": "60"} if status == "429" else {})
                network.hold_request(route).answer(int(status), json.dumps({"error": error}), headers)

    def _at_call(self, fault: str, method: str) -> None:
        trap = self.computer.hold_call(method, after=fault == "dsh-dies-after")
        if fault == "call-fails":
            trap.fail("internal")
        elif fault in ("call-slow", "call-hangs"):
            trap.release(after_s=SLOW_CALL_S if fault == "call-slow" else HANGING_S)
        else:
            self.coping.waiting[trap.is_caught] = lambda: self.computer.restart("dsh")

    def _at_write(self, fault: str, point: str) -> None:
        """The point is a part and a file, and then perhaps which of its writes, as in `app command 2`."""
        part, file, nth = [*point.split(), "1"][:3]

        def hold(*, after: bool = False) -> Any:
            owner, where = (self.phone, [file]) if part == "app" else (self.computer, [part, file])
            return owner.hold_write(*where, after=after)

        for _ in range(int(nth) - 1):
            hold().release()
        trap = hold(after=fault == "dies-after")
        kill: Callable[[], object] = self.phone.kill_app if part == "app" else lambda: self.computer.restart(part)
        if fault == "disk-full":
            trap.refuse()
        else:
            self.coping.waiting[trap.is_caught] = kill

    def _between_steps(self, fault: str, chat: Chat | None) -> None:
        match fault:
            case "kill" if self.phone.device.app.pid():
                self.phone.kill_app()
            case "reboot":
                self.phone.reboot()
            case "rotate" if self.coping.page().kind != "away":
                self.moving_on.turn_and_turn_back()
            case "network-change":
                self.phone.switch_network("cellular")
            case "no-signal":
                for network in ("none", "wifi"):
                    self.phone.switch_network(network)
                    self._expect_a_true_card(reachable=network != "none")
            case "long-outage":
                with self.network.unreachable():
                    waiting.pause(OUTAGE_S)
            case "long-idle":
                self.computer.sleep(IDLE)
            case "desktop-stops" if chat and chat.read().activity != "idle":
                self.agent.stop_on_desktop(chat)
            case "desktop-answers" if chat and chat.read().activity == "waiting":
                self.agent.answer_on_desktop(chat)
            case "desktop-archives" if chat:
                self.agent.stop_on_desktop(chat)  # DSH archives no chat that is at work.
                chat.archive()
            case "desktop-renames" if chat:
                chat.rename_on_desktop(unique("Renamed"))
            case _:
                self._miss(f"{fault} found nothing to strike")

    def _expect_a_true_card(self, *, reachable: bool) -> None:
        """If there is one. It may be about to go, since the step before may have ended the last task."""
        shade = self.phone.shade
        try:
            if Ongoing() in shade.notices():
                shade.expect_card(reachable=reachable)
        except Failed:
            if Ongoing() in shade.notices():
                raise

    def _miss(self, why: str) -> None:
        self.phone.faults.miss("journey.inject", Missed(why))
