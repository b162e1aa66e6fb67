import pytest
from histories import MARKER, broken, findings, history

from dshm_e2e.core import LogRead, Stretch
from dshm_e2e.mobile.events import State, Unobserved
from dshm_e2e.mobile.observers.app import AppRan
from dshm_e2e.mobile.promises.no_crash_no_leak import no_crash_no_leak
from dshm_e2e.mobile.stack.processes import PartExited

KILLED = Stretch(40, State.KILLED, None, 40.2)


@pytest.mark.parametrize(
    "event",
    [
        LogRead(90, "plugin", "ok\nTraceback (most recent call last):\n  boom"),
        LogRead(90, "app", "1.0 5 E AndroidRuntime: FATAL EXCEPTION: main"),
        LogRead(90, "relay", "bearer s3cret"),
        LogRead(90, "app", f"sending {MARKER}"),
        PartExited(30, "plugin"),
        AppRan(1, 5, "activity", 30),
        AppRan(41, 6, "service", 45),
    ],
)
def test_crashes_and_leaks(event):
    assert broken(history(event, KILLED)) == ["No crash, no leak"]


def test_a_death_that_was_asked_for_or_is_androids_own_is_no_crash():
    assert broken(history(KILLED, AppRan(1, 5, "activity", 40.3), AppRan(41, 6, "service", 80, by_system=True))) == []


def test_only_the_products_logs_can_leak():
    assert broken(history(*(LogRead(90, part, f"s3cret {MARKER}") for part in ("dsh", "model", "logcat")))) == []


def test_a_log_that_cannot_be_read_is_not_called_clean():
    assert findings(no_crash_no_leak, history(Unobserved(90, "plugin log", "there is none"))) == ["excused"]
