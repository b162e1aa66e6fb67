"""Promises: pure functions from a history to the cases that they checked, excused and found breached."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Literal

from dshm_e2e.core.events import Event, Gap
from dshm_e2e.core.history import History

type Check = Callable[[History], Iterable["Case"]]

PROMISES: dict[str, "Promise"] = {}


@dataclass(frozen=True)
class Case:
    finding: Literal["kept", "excused", "breached"]
    text: str
    """What was kept, why it is excused, or how it is breached."""
    events: tuple[Event, ...] = field(repr=False)


def kept(what: str, *events: Event) -> Case:
    return Case("kept", what, events)


def excused(why: str, *events: Event) -> Case:
    return Case("excused", why, events)


def breached(how: str, *events: Event) -> Case:
    return Case("breached", how, events)


@dataclass(frozen=True)
class Verdict:
    promise: str
    cases: tuple[Case, ...] = ()
    error: str | None = None
    """Why it could not be judged, or not to the end. That is the harness's fault."""

    @property
    def checked(self) -> list[Case]:
        """Kept or breached. An excused case shows nothing about the product."""
        return [case for case in self.cases if case.finding != "excused"]

    @property
    def excused(self) -> list[Case]:
        return [case for case in self.cases if case.finding == "excused"]

    @property
    def breached(self) -> list[Case]:
        return [case for case in self.cases if case.finding == "breached"]


@dataclass(frozen=True)
class Promise:
    name: str
    check: Check
    eventual: bool

    def judge(self, history: History) -> Verdict:
        if gaps := history.of(Gap):
            return Verdict(self.name, error=gaps[0].why)
        cases: list[Case] = []
        try:
            cases.extend(self.check(history))
        except Exception as error:  # it must hide neither the other promises' findings nor the scenario's own failure
            return Verdict(self.name, tuple(cases), f"its check raised {type(error).__name__}: {error}")
        return Verdict(self.name, tuple(cases))


def promise(name: str, *, eventual: bool = False) -> Callable[[Check], Promise]:
    """Registers a check. An `eventual` promise is one that the product may still be on its way to keeping."""

    def register(check: Check) -> Promise:
        PROMISES[name] = Promise(name, check, eventual)
        return PROMISES[name]

    return register


def judge(history: History) -> list[Verdict]:
    return [PROMISES[name].judge(history) for name in sorted(PROMISES)]


def is_quiet(history: History) -> bool:
    return not any(each.judge(history).breached for each in PROMISES.values() if each.eventual)
