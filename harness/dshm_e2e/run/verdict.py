"""Ends every scenario: heals it, checks the promises, and attaches the evidence whether it is green or red."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import allure
import pytest

from dshm_e2e.core.errors import Broken, Failed
from dshm_e2e.mobile import promises
from dshm_e2e.mobile.history import timeline
from dshm_e2e.mobile.history.history import History
from dshm_e2e.mobile.rig import Rig
from dshm_e2e.phone.device import Unsupported
from dshm_e2e.run.report.evidence import attach_history, attach_text
from dshm_e2e.run.report.wording import AT_THAT_MOMENT

LAST_EVENTS = 15


def judge(rig: Rig) -> None:
    """For a scenario whose own steps have passed."""
    with explained(rig), allure.step("Heal every fault and wait for quiet"):
        rig.heal()
        rig.wait_for_quiet()
        history = rig.full_history()
    breaches = promises.breaches(history)
    _attach(rig, history, red=bool(breaches))
    with allure.step(f"Check the promises: {'; '.join(promise.name for promise in promises.PROMISES)}"):
        if breaches:
            raise Failed("\n".join([*breaches, _last_events(history)]))


def explain(rig: Rig, error: Exception) -> None:
    """Adds to an error what else is known, as far as the stack can still tell it."""
    try:
        history = rig.full_history()
    except Exception as trouble:  # whatever went wrong here must not hide the error itself
        error.add_note(f"The history is incomplete: {trouble}")
        history = rig.notes.so_far()
        history.logs.update(rig.logs())
    for breach in promises.breaches(history):
        error.add_note(AT_THAT_MOMENT + breach)
    error.add_note(_last_events(history))
    try:
        _attach(rig, history, red=True)
    except Broken as trouble:
        error.add_note(f"The evidence is incomplete: {trouble}")


@contextmanager
def explained(rig: Rig) -> Iterator[None]:
    try:
        yield
    except Unsupported as reason:
        pytest.skip(f"Not run: {reason}")
    except Exception as error:
        explain(rig, error)
        raise


@contextmanager
def expectations_of(scenario_file: Path) -> Iterator[None]:
    """`[upload] = network.uploads()` and `reply["id"]` expect something of the product, just as an `assert` does."""
    try:
        yield
    except (LookupError, ValueError) as error:
        place = traceback.extract_tb(error.__traceback__)[-1]
        unmet = isinstance(error, LookupError) or "values to unpack" in str(error)
        if not unmet or Path(place.filename) != scenario_file:
            raise
        failure = Failed(f"`{place.line}` did not find what it expects: {type(error).__name__}: {error}")
        raise failure.with_traceback(error.__traceback__) from None


def _last_events(history: History) -> str:
    return f"The last events:\n{timeline.render(history, LAST_EVENTS)}"


def _attach(rig: Rig, history: History, *, red: bool) -> None:
    attach_history(history)
    for part, log in history.logs.items():
        attach_text(f"Log: {part}", log)
    if rig.phone:
        rig.phone.illustrate(red=red)
