"""What the product promises in every scenario. Each check is a pure function from a history to its breaches."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from dshm_e2e.mobile.history.history import History
from dshm_e2e.mobile.promises import alerts, commands, deliveries, logs, orphans, uploads


@dataclass(frozen=True)
class Promise:
    name: str
    breaches: Callable[[History], Iterator[str]]
    eventual: bool = False
    """Whether the product may still be on its way to keeping it, so that the harness should wait."""


PROMISES = (
    Promise("At most once", commands.run_twice),
    Promise("Receipts settle once", commands.unsettled_receipts),
    Promise("No lost alert", alerts.lost, eventual=True),
    Promise("No false alert", alerts.false),
    Promise("No orphan", orphans.orphans, eventual=True),
    Promise("Bytes intact", uploads.altered),
    Promise("Delivered or visibly blocked", deliveries.undelivered, eventual=True),
    Promise("No crash, no leak", logs.crashes_and_leaks),
)


def breaches(history: History) -> list[str]:
    return [f'"{promise.name}" is broken: {why}' for promise in PROMISES for why in promise.breaches(history)]


def is_quiet(history: History) -> bool:
    return not any(any(promise.breaches(history)) for promise in PROMISES if promise.eventual)
