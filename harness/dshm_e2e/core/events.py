"""Events: frozen facts with a time. Times are seconds since the epoch, on the harness's clock."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Literal, NamedTuple, dataclass_transform

type Tone = Literal["plain", "good", "notable", "bad"]

EVENT_TYPES: dict[str, type["Event"]] = {}
"""By the name under which a saved history holds them."""


class Line(NamedTuple):
    """How an event reads in a history's text."""

    time: float
    source: str
    text: str


class Mark(NamedTuple):
    """How an event looks in the timeline picture: a moment, or a bar if it has an end."""

    row: str
    label: str
    tone: Tone
    start: float
    end: float | None = None
    routine: bool = False
    """Its label is the first to go where there is little room."""


@dataclass_transform(frozen_default=True, field_specifiers=(field,))
@dataclass(frozen=True)
class Event:
    """One that takes time begins at `time`. A subclass is a frozen dataclass, and part of a stored format."""

    time: float

    def __init_subclass__(cls) -> None:
        EVENT_TYPES[cls.__name__] = dataclass(frozen=True)(cls)

    def lines(self) -> Iterable[Line]:
        return ()

    def marks(self, now: float) -> Iterable[Mark]:
        return ()


class Step(Event):
    """Something that the scenario did or expected."""

    text: str

    def lines(self) -> Iterator[Line]:
        yield Line(self.time, "step", self.text)


class Injection(Event):
    """A fault, from its strike until it was over."""

    fault: str
    """Its key in the registry."""
    text: str
    lasting: bool
    until: float | None = None
    healed: bool = True

    def lines(self) -> Iterator[Line]:
        yield Line(self.time, "fault", self.text)
        if self.lasting and self.until:
            yield Line(self.until, "cure", f"{'Healed' if self.healed else 'Not healed'}: {self.text}")

    def marks(self, now: float) -> Iterator[Mark]:
        yield Mark("Faults", self.text, "bad", self.time, (self.until or now) if self.lasting else None)


class Miss(Event):
    """An injected fault struck nothing, in a scenario that allows this."""

    fault: str
    text: str

    def lines(self) -> Iterator[Line]:
        yield Line(self.time, "miss", self.text)


class Stretch(Event):
    """A time during which a state held, for one subject or for all. Promises take their excuses from these."""

    state: str
    subject: str | None = None
    until: float | None = None

    def touches(self, start: float, end: float) -> bool:
        return self.time <= end and (self.until is None or start <= self.until)

    def lines(self) -> Iterator[Line]:
        yield Line(self.time, "state", f"from now {self.state}")
        if self.until:
            yield Line(self.until, "state", f"no longer: {self.state}")

    def marks(self, now: float) -> Iterator[Mark]:
        yield Mark("States", self.state, "notable", self.time, self.until or now)


class Secret(Event):
    """A text that no log may hold."""

    value: str = field(repr=False)


class LogRead(Event):
    """All that one part has logged since the scenario began."""

    part: str
    text: str = field(repr=False)


class Gap(Event):
    """A source could not be read, or the stack not healed, so the history cannot be judged."""

    why: str

    def lines(self) -> Iterator[Line]:
        yield Line(self.time, "gap", self.why)
