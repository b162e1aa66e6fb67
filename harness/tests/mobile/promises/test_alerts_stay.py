import pytest
from histories import broken, entry, findings, history, poll, running, send

from dshm_e2e.core import Injection, Stretch
from dshm_e2e.mobile.app.notices import Question
from dshm_e2e.mobile.app.page import Page
from dshm_e2e.mobile.app.shade import AlertsSeen, Posted
from dshm_e2e.mobile.events import State
from dshm_e2e.mobile.observers.screen import Shown, Touched
from dshm_e2e.mobile.promises.alerts_stay import alerts_stay

GONE = AlertsSeen(80, ())


def test_an_answer_that_is_still_there_keeps_it():
    assert findings(alerts_stay, history(AlertsSeen(80, ("chat",)))) == ["kept"]


@pytest.mark.parametrize(
    "more",
    [
        [],
        [Touched(9), Touched(85)],
        [Injection(30, "phone.kill_app", "", False, 31)],
        [Injection(12, "phone.switched_off", "", True, 15)],
        [Stretch(5, State.ON_SCREEN, "another")],
        [Shown(30, Page("away"), 40)],
    ],
)
def test_an_answer_that_went_by_itself_breaks_it(more):
    assert broken(history(GONE, *more)) == ["Alerts stay"]


@pytest.mark.parametrize(
    "cause",
    [
        Touched(30),
        Shown(30, Page("chat"), 31),
        Stretch(30, State.ON_SCREEN, "chat", 31),
        Injection(30, "phone.switched_off", "", True, 40),
    ],
)
def test_one_that_the_user_or_android_may_have_removed_is_not_checked(cause):
    assert findings(alerts_stay, history(GONE, cause)) == []


@pytest.mark.parametrize(
    ("later", "found"), [([], ["breached"]), ([entry(30, "tool/result", message={"toolCallId": "c"})], [])]
)
def test_a_question_stays_for_as_long_as_it_is_open(later, found):
    journal = [*running(), entry(15, "tool/call", name="ask_user_question", callId="c"), *later]
    posts = [Posted(17, Question("Chat"), "chat")]
    asked = history(GONE, journal=journal, exchanges=[send(), poll("waiting", 16)], posts=posts)
    assert findings(alerts_stay, asked) == found
