"""Observers: each turns one source into events."""

import time
from collections.abc import Iterable
from dataclasses import dataclass
from typing import ClassVar, dataclass_transform

from dshm_e2e.core.events import Event, Gap
from dshm_e2e.core.given import Collaborators, needs
from dshm_e2e.core.history import EventLog, History

OBSERVERS: list[type["Observer"]] = []


@dataclass_transform()
class Observer:
    """A subclass is a dataclass, and is registered. It starts once a scenario has all that its `Given` fields name."""

    order: ClassVar[int] = 0
    """Effects are read before their causes, so that none is seen without what led to it."""
    slow: ClassVar[bool] = False
    """It is read only for the verdict, and not while waiting for quiet."""

    def __init_subclass__(cls) -> None:
        OBSERVERS.append(dataclass(cls))

    def events(self, seen: History) -> Iterable[Event]:
        """All since the scenario began. `seen` has the scenario's own, and those of the observers before this one."""
        raise NotImplementedError


class Observers:
    """Those of one scenario."""

    def __init__(self, log: EventLog) -> None:
        self._log = log
        self._started: dict[type[Observer], Observer] = {}

    def start(self, collaborators: Collaborators) -> None:
        for kind in OBSERVERS:
            if kind not in self._started and collaborators.keys() >= {*needs(kind)}:
                self._started[kind] = kind(*(collaborators[name] for name in needs(kind)))

    def history(self, *, whole: bool = True) -> History:
        history = self._log.history()
        for observer in sorted(self._started.values(), key=lambda observer: observer.order):
            try:
                history = history.plus(observer.events(history) if whole or not observer.slow else ())
            except Exception as error:  # the other sources are the evidence of what went wrong with this one
                history = history.plus([Gap(time.time(), f"{type(observer).__name__} failed: {error!r}")])
        return history
