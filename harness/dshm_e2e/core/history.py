"""A history: every event of one scenario, in the order of their times."""

import textwrap
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import replace
from typing import Any

from dshm_e2e.core.events import Event, Injection, Secret, Step, Stretch

LONGEST_STEP = 500


class History:
    def __init__(self, events: Iterable[Event] = (), *, began: float = 0, taken: float = 0) -> None:
        self.events = tuple(sorted(events, key=lambda event: event.time))
        self.began = began
        self.taken = taken
        self._by_type: dict[type[Event], list[Any]] = {}
        for event in self.events:
            self._by_type.setdefault(type(event), []).append(event)

    def of[E: Event](self, kind: type[E]) -> list[E]:
        return list(self._by_type.get(kind, ()))

    def plus(self, events: Iterable[Event]) -> "History":
        return History([*self.events, *events], began=self.began, taken=self.taken)

    def stretches(self, states: Collection[str], start: float, end: float, subject: str | None = None) -> list[Stretch]:
        """Those that held at some moment from `start` to `end`, for this subject or for all."""
        touching = (each for each in self.of(Stretch) if each.touches(start, end))
        return [each for each in touching if each.state in states and each.subject in (None, subject)]

    def text(self, last: int = 0) -> str:
        """The last lines, or all of them, with times in seconds from the scenario's start."""
        lines = sorted((line for event in self.events for line in event.lines()), key=lambda line: line.time)
        return "\n".join(f"{line.time - self.began:8.3f}  {line.source:<8} {line.text}" for line in lines[-last:])


class EventLog:
    """Where a scenario writes what it does, as it does it. Observers add the rest to a copy."""

    def __init__(self, section: Callable[[str], AbstractContextManager[object]] = nullcontext) -> None:
        """`section` gives a block a title in the report."""
        self.section = section
        self._began = time.time()
        self._events: list[Event] = []

    def add[E: Event](self, event: E) -> E:
        self._events.append(event)
        return event

    def end(self, event: Stretch | Injection, **outcome: Any) -> None:
        self._events[self._events.index(event)] = replace(event, until=time.time(), **outcome)

    @contextmanager
    def step(self, text: str) -> Iterator[None]:
        # Only whole words are left out, since a part of a secret would not be masked.
        if len(text) > LONGEST_STEP:
            text = textwrap.shorten(
                text, LONGEST_STEP, placeholder=" …", break_on_hyphens=False, break_long_words=False
            )
        self.add(Step(time.time(), text))
        with self.section(text):
            yield

    def happened(self, text: str) -> None:
        """A step that takes no time."""
        with self.step(text):
            pass

    def secret(self, *values: str) -> None:
        self._events += [Secret(time.time(), value) for value in values]

    def enter(self, state: str, subject: str | None = None, *, since: float | None = None) -> Stretch:
        return self.add(Stretch(since or time.time(), state, subject))

    def leave(self, *states: str) -> None:
        for stretch in self.holding(*states):
            self.end(stretch)

    def holding(self, *states: str) -> list[Stretch]:
        return [e for e in self._events if isinstance(e, Stretch) and e.state in states and e.until is None]

    @contextmanager
    def during(self, state: str, subject: str | None = None) -> Iterator[None]:
        stretch = self.enter(state, subject)
        try:
            yield
        finally:
            self.end(stretch)

    def history(self) -> History:
        return History(self._events, began=self._began, taken=time.time())
