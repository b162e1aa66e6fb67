"""Ends every scenario: heals it, checks the promises, and attaches the evidence whether it is green or red."""

import time
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import allure
import pytest

from dshm_e2e.core import PROMISES, Broken, Failed, Gap, History, LogRead, promises, waiting
from dshm_e2e.core.attachments import attach_screenshot, attach_text, attach_video
from dshm_e2e.core.judgement import Judgement
from dshm_e2e.mobile import causes, exits
from dshm_e2e.mobile.fixtures import SCENARIO
from dshm_e2e.mobile.scenario import Scenario, last_disturbance
from dshm_e2e.phone.device import Unsupported
from dshm_e2e.run.report import steps_page
from dshm_e2e.run.report.timeline import attach_history

LAST_EVENTS = 15
JUDGEMENT = pytest.StashKey[Judgement]()
CAUSE = pytest.StashKey[str]()
"""What the history shows of why a step failed."""
EVENTS_NOTE = pytest.StashKey[str]()
"""Which of an error's notes holds the last events."""


def conclude(item: pytest.Item) -> None:
    """For a scenario whose own steps have passed."""
    scenario = item.stash[SCENARIO]
    with explained(item, steps_passed=True), allure.step("Heal every fault and wait for quiet"):
        scenario.faults.check_entered()
        scenario.faults.prove()
        scenario.heal()
        if scenario.wait_for_quiet(time.time()):
            scenario.inspect()
    with allure.step("Check the promises"):
        judgement = _judge(item, steps_passed=True)
        breaches, errors = judgement.breaches(), judgement.errors()
        trouble = _illustrate(scenario, red=bool(breaches or errors))
        if breaches or errors or trouble:
            error = (Failed if breaches else Broken)("\n".join([*breaches, *errors, *trouble]))
            error.add_note(_last(item, judgement.history))
            raise error


@contextmanager
def explained(item: pytest.Item, *, steps_passed: bool = False) -> Iterator[None]:
    """Adds to an error what else is known, as far as the stack can still tell it."""
    try:
        with waiting.interrupted_by(lambda: item.stash[SCENARIO].exits.interrupt() if SCENARIO in item.stash else None):
            yield
    except Unsupported as reason:
        pytest.skip(f"Not run: {reason}")
    except (Exception, pytest.fail.Exception) as error:
        if crash := exits.crash_at_start(error):
            raise crash.with_traceback(error.__traceback__) from None
        if scenario := item.stash.get(SCENARIO, None):
            if gone := scenario.exits.find():
                for note in _findings_after_exit(item, scenario, gone, steps_passed):
                    gone.add_note(note)
                raise gone.with_traceback(error.__traceback__) from None
            for note in _findings(item, scenario, error):
                error.add_note(note)
            # A fault that never began is the cause of whatever failed after it.
            scenario.faults.check_entered()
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


def _findings_after_exit(item: pytest.Item, scenario: Scenario, gone: Exception, steps_passed: bool) -> list[str]:
    """Nothing is waited for, so a promise that takes time is not judged."""
    if isinstance(gone, Broken):
        scenario.log.add(Gap(time.time(), str(gone).partition("\n")[0]))
    trouble = _illustrate(scenario, red=True)
    judgement = _judge(item, steps_passed=steps_passed, with_eventual=False)
    return [*judgement.breaches(), _last(item, judgement.history), *trouble]


def _findings(item: pytest.Item, scenario: Scenario, error: BaseException) -> list[str]:
    """A promise is blamed only once the product has had the time that it gets after a scenario that passed."""
    history = scenario.observers.history()
    notes = [_last(item, history), *_illustrate(scenario, red=True)]
    if isinstance(error, Failed) and (cause := causes.likely(history)):
        item.stash[CAUSE] = cause
        notes.insert(0, f"{cause}.")
    if item.config.option.usepdb:
        return notes
    try:
        scenario.heal()
        scenario.wait_for_quiet(last_disturbance(scenario.log.history()))
    except Exception as trouble:  # whatever went wrong here must not hide the error itself
        scenario.log.add(Gap(time.time(), f"the stack could not be healed: {trouble}"))
    judgement = _judge(item, steps_passed=False)
    return [*(f"With every fault healed: {each}" for each in judgement.breaches()), *judgement.errors(), *notes]


def _judge(item: pytest.Item, *, steps_passed: bool, with_eventual: bool = True) -> Judgement:
    history = item.stash[SCENARIO].observers.history()
    verdicts = [each for each in promises.judge(history) if with_eventual or not PROMISES[each.promise].eventual]
    item.stash[JUDGEMENT] = Judgement(history, verdicts, steps_passed)
    attach_history(history)
    if item.config.option.allure_report_dir:
        steps = steps_page.draw(history, item.stash[SCENARIO].screens)
        allure.attach(steps, steps_page.STEPS, allure.attachment_type.HTML)
    for log in history.of(LogRead):
        attach_text(f"Log: {log.part}", log.text)
    return item.stash[JUDGEMENT]


def _last(item: pytest.Item, history: History) -> str:
    item.stash[EVENTS_NOTE] = f"The last events:\n{history.text(LAST_EVENTS)}"
    return item.stash[EVENTS_NOTE]


def _illustrate(scenario: Scenario, *, red: bool) -> list[str]:
    """Returns what went wrong with it."""
    if not scenario.handset:
        return []
    device = scenario.handset.device
    try:
        videos = device.recording.stop()
        for number, video in enumerate(videos if red else (), 1):
            attach_video(f"Screen recording {number}", video)
        if red and device.is_reachable:
            attach_screenshot("At the failure", device.screen.screenshot())
            attach_text("Page source", device.screen.source())
    except Exception as trouble:
        return [f"The evidence is incomplete: {trouble}"]
    return []
