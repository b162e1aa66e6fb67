"""The points of a journey's history, and the pairs of a point and a fault that are worth a run."""

import hashlib
import json
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import pairwise
from typing import Self

from pydantic import BaseModel

from dshm_e2e.core import Broken, History
from dshm_e2e.mobile.events import JourneyStep
from dshm_e2e.mobile.exchanges import Exchange
from dshm_e2e.mobile.journey.injection import FAULTS_AT, PointKind
from dshm_e2e.mobile.journey.moving_on import MOVES
from dshm_e2e.mobile.observers.dsh_calls import DshCall
from dshm_e2e.mobile.observers.screen import Shown
from dshm_e2e.mobile.observers.writes import Wrote
from dshm_e2e.run.sweep.journeys import JourneyText

# Later ones are mostly the same write again, as of a draft or a checkpoint.
WRITES_OF_A_FILE = 2
OF_THE_CONNECTION = ("lost", "reply-lost", "reply-cut", "dead-pool")
CHANGING_CALLS = ("create", "prompt", "updateQueue", "cancel", "rename", "selectModel")


class Pair(BaseModel, frozen=True):
    """With no fault it stands for the journey as it is written."""

    journey: str
    step: int = 0
    fault: str = ""
    point: str = ""
    """Empty for the pause before the step."""
    case: str = ""
    """Pairs with the same one would show the same."""

    @property
    def id(self) -> str:
        return ":".join(filter(None, [self.journey, str(self.step or ""), self.fault, self.point]))

    @classmethod
    def named(cls, text: str, journeys: Mapping[str, JourneyText]) -> Self:
        name, step, fault, point = [*text.split(":", 3), "", "", ""][:4]
        if name not in journeys:
            raise Broken(f"There is no journey called {name!r}. Name one of {', '.join(journeys)}.")
        if text == name:
            return cls(journey=name, case=text)
        if not (step.isdecimal() and 1 <= int(step) <= len(journeys[name].steps)):
            raise Broken(f"{name} has no step {step!r}. Give a number from 1 to {len(journeys[name].steps)}.")
        pair = cls(journey=name, step=int(step), fault=fault, point=point, case=text)
        if not pair.kind or bool(point) == (pair.kind == "pause"):
            raise Broken(f"{text!r} is no pair. Write JOURNEY:STEP:FAULT:POINT, or for a pause JOURNEY:STEP:FAULT.")
        return pair

    @property
    def kind(self) -> PointKind | None:
        return next((kind for kind, faults in FAULTS_AT.items() if self.fault in faults), None)

    @property
    def test_name(self) -> str:
        return f"test_{self.journey[:80]}_{hashlib.sha256(self.id.encode()).hexdigest()[:8]}"

    def as_test(self, journey: JourneyText, name: str, *, may_miss: bool) -> str:
        arguments = ", ".join(json.dumps(each) for each in (self.fault, self.point) if each)
        if not self.fault:
            return journey.as_test(name)
        return journey.as_test(name, ["journey.allow_misses()"] * may_miss, self.step, [f"journey.inject({arguments})"])

    def rank(self, seed: object) -> int:
        """It goes by the case, so that two machines whose journeys met slightly other points still agree."""
        return int.from_bytes(hashlib.sha256(f"{seed}/{self.case}".encode()).digest()[:8])


def of(journey: str, history: History) -> Iterator[Pair]:
    """The last step's own points are left out, since the faults are healed before they could strike."""
    steps = history.of(JourneyStep)
    for number, (step, after) in enumerate(pairwise(steps), 1):
        found = [*_requests(history, step, after.time), *_calls(history, step, after.time)]
        for point, fault, case in (*found, *_writes(history, step, after.time)):
            yield Pair(journey=journey, step=number, fault=fault, point=point, case=case)
        for fault, case in _pause(step, after):
            yield Pair(journey=journey, step=number + 1, fault=fault, case=case)


def _requests(history: History, step: JourneyStep, end: float) -> Iterator[tuple[str, str, str]]:
    """A read is known by the screen that made it, and anything else by its step."""
    first: dict[str, Exchange] = {}
    for exchange in history.of(Exchange):
        # A held poll is answered in a later step than it began in.
        if step.time <= exchange.time < end or (exchange.is_poll and step.time <= (exchange.arrived or 0) < end):
            first.setdefault(exchange.route, exchange)
    for route, exchange in first.items():
        is_read = exchange.method == "GET"
        shown = [each.page.kind for each in history.of(Shown) if each.time <= max(exchange.time, step.time)]
        where = ("away" if shown[-1:] == ["away"] else "on screen") if is_read else step.verb
        fits = {"reply-cut": exchange.status != 204, "dead-pool": exchange.reused}
        fits |= dict.fromkeys(MOVES, exchange.is_command or exchange.is_upload) | {"user-types": exchange.is_message}
        for fault in FAULTS_AT["request"]:
            if fits.get(fault, True):
                same = "lost" if is_read and fault == "reply-lost" else fault
                is_direct = fault in OF_THE_CONNECTION and not exchange.relayed
                yield route, fault, f"{same} {route} {where}{' direct' * is_direct}"


def _calls(history: History, step: JourneyStep, end: float) -> Iterator[tuple[str, str, str]]:
    """A read is known by its step if that has given a command by then."""
    first: dict[str, DshCall] = {}
    for call in history.of(DshCall):
        if step.time <= call.time < end:
            first.setdefault(call.method, call)
    for method, call in first.items():
        changes = method in CHANGING_CALLS
        commanded = any(each.is_command and step.time <= each.time <= call.time for each in history.of(Exchange))
        for fault in FAULTS_AT["call"]:
            same = "dsh-dies-before" if fault == "dsh-dies-after" and not changes else fault
            yield method, fault, f"{same} {method} {step.verb if changes or commanded else ''}"


def _writes(history: History, step: JourneyStep, end: float) -> Iterator[tuple[str, str, str]]:
    """The plugin and the relay write alike for every command, so theirs are known by the file alone."""
    counts = Counter((each.part, each.file) for each in history.of(Wrote) if step.time <= each.time < end)
    for (part, file), count in counts.items():
        where = step.verb if part == "app" or step.verb in ("pair", "send") else ""
        for nth in range(1, min(count, WRITES_OF_A_FILE) + 1):
            point = f"{part} {file}" + (f" {nth}" if nth > 1 else "")
            yield from ((point, fault, f"{fault} {point} {where}") for fault in FAULTS_AT["write"])


def _pause(before: JourneyStep, step: JourneyStep) -> Iterator[tuple[str, str]]:
    """What ends the app depends on what it has just done. The rest depends only on how things stand."""
    fits = {
        "rotate": step.page != "away",
        "desktop-stops": step.activity in ("running", "waiting"),
        "desktop-answers": step.activity == "waiting",
        "desktop-archives": step.activity,
        "desktop-renames": step.activity,
    }
    for fault in (fault for fault in FAULTS_AT["pause"] if fits.get(fault, True)):
        after = before.verb if fault in ("kill", "reboot") or before.verb in ("type", "attach") else ""
        yield fault, f"{fault} {step.page} {step.activity} {after}"
