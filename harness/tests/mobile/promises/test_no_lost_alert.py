import pytest
from histories import (
    ENDED,
    HEARD,
    MARKER,
    POSTED,
    SENT,
    broken,
    ended,
    entry,
    findings,
    history,
    message,
    poll,
    running,
    send,
)

from dshm_e2e.core import Injection, Stretch
from dshm_e2e.core.promises import is_quiet
from dshm_e2e.mobile.app.notices import Answer, Error, Question, Stopped
from dshm_e2e.mobile.app.shade import Posted
from dshm_e2e.mobile.events import ClockJumped, Sent, State, Unobserved
from dshm_e2e.mobile.exchanges import Exchange
from dshm_e2e.mobile.promises.no_lost_alert import no_lost_alert

LOST = ["No lost alert"]
DAY_S = 24 * 3600
ASKED = [*running(), entry(15, "tool/call", name="ask_user_question", callId="c")]


def held(state, since, until=None, chat_id=None):
    return Stretch(since, state, chat_id, until)


def answered(time):
    return [*ASKED, entry(time, "tool/result", message={"toolCallId": "c"})]


def test_a_missing_alert_is_waited_for_and_then_lost():
    assert (findings(no_lost_alert, history()), is_quiet(history())) == (["kept"], True)
    assert (broken(history(posts=[])), is_quiet(history(posts=[]))) == (LOST, False)


@pytest.mark.parametrize(
    ("stretches", "finding"),
    [
        ([held(State.ON_SCREEN, 5, None, "chat")], "excused"),
        ([held(State.ON_SCREEN, 5, 15, "chat")], "breached"),
        ([held(State.ON_SCREEN, 40, None, "chat")], "breached"),
        ([held(State.ON_SCREEN, 5, None, "another")], "breached"),
        ([held(State.FORCE_STOPPED, 15)], "excused"),
        ([held(State.FORCE_STOPPED, 15, 30)], "breached"),
        ([held(State.FORCE_STOPPED, HEARD + 5)], "breached"),
        ([held(State.LOCKED, 15, 30)], "breached"),
        ([held(State.SWITCHED_OFF, 15, 16)], "excused"),
        ([held(State.SWITCHED_OFF, 1, 2)], "breached"),
        ([held(State.SWITCHED_OFF, HEARD + 5)], "breached"),
        ([held(State.UNPAIRED, 15, 16)], "excused"),
        ([held(State.UNPAIRED, 1, 2)], "breached"),
        ([held(State.PERMISSION_REFUSED, 15)], "excused"),
        ([held(State.PERMISSION_REFUSED, 15, 30), held(State.NOT_WOKEN, 15)], "excused"),
        ([held(State.PERMISSION_REFUSED, 15, 30), held(State.NOT_WOKEN, 15, 31)], "breached"),
    ],
)
def test_an_excuse_covers_one_chat_and_one_stretch_of_time(stretches, finding):
    assert findings(no_lost_alert, history(*stretches, posts=[])) == [finding]


@pytest.mark.parametrize("earlier", [ClockJumped(2, DAY_S), held(State.DAMAGED, 2, 3), held(State.REVOKED, 2, 3)])
def test_what_ended_earlier_watches_does_not_excuse_a_later_task(earlier):
    assert broken(history(earlier, posts=[])) == LOST
    assert broken(history(earlier, posts=[], exchanges=[send()])) == LOST


@pytest.mark.parametrize(
    "ending",
    [
        [held(State.REVOKED, 15)],
        [held(State.DAMAGED, 15, 15.5)],
        [held(State.ARCHIVED, 15, None, "chat")],
        [ClockJumped(15, DAY_S)],
        [ClockJumped(14, DAY_S / 2), ClockJumped(15, DAY_S / 2)],
        [poll("unknown", 15, gone=True)],
    ],
)
def test_a_watch_that_ends_early_must_say_so(ending):
    def judged(journal, *posts):
        return broken(history(*ending, journal=journal, posts=posts, exchanges=[send()]))

    assert judged(running()) == LOST
    assert judged(running(), Posted(16, Stopped("expired"), "chat")) == []
    assert judged(None, Posted(16, Stopped("expired"), None)) == []


def test_saying_so_is_no_excuse_for_giving_up_without_a_reason():
    assert broken(history(posts=[Posted(16, Stopped("revoked"), "chat")], exchanges=[send()])) == LOST


def test_a_result_that_outran_the_revocation_is_still_announced():
    assert broken(history(held(State.REVOKED, HEARD - 0.1), posts=[])) == LOST


@pytest.mark.parametrize(("newer", "expected"), [(31, []), (32, LOST)])
def test_the_33rd_watch_pushes_the_oldest_out(newer, expected):
    sends = [SENT, *(Sent(12 + n / 10, "other", f"task-{n:010}") for n in range(newer))]
    assert broken(history(journal=running(), posts=[], exchanges=[send()], sends=sends)) == expected


@pytest.mark.parametrize(
    ("shown", "streamed", "more", "expected"),
    [
        ((5, ENDED + 0.5), (8, ENDED + 0.5), [], []),
        ((5, ENDED + 0.5), (8, ENDED - 1), [], LOST),
        ((5, ENDED + 0.5), (ENDED + 2, ENDED + 3), [], LOST),
        ((5, ENDED + 0.5), (8, ENDED + 3), [held(State.CUT_OFF, 15, ENDED + 3)], LOST),
    ],
    ids=["read", "stream ended before", "stream began after leaving", "stream swallowed by the link"],
)
def test_an_answer_needs_no_alert_only_if_the_screen_showed_it(shown, streamed, more, expected):
    stream = Exchange(streamed[0], "GET", "/v1/sessions/chat/events", streamed[1], 200)
    exchanges = [send(), stream, poll("completed", 30)]
    assert broken(history(held(State.ON_SCREEN, *shown, "chat"), *more, posts=[], exchanges=exchanges)) == expected


def test_the_chat_on_screen_does_not_excuse_a_missing_error():
    on_screen = held(State.ON_SCREEN, 5, None, "chat")
    failed = {"journal": [*running(), ended("error")], "exchanges": [send(), poll("failed")]}
    assert broken(history(on_screen, posts=[], **failed)) == LOST
    assert broken(history(on_screen, posts=[Posted(POSTED, Error("Chat · no"), "chat")], **failed)) == []


def test_an_open_question_needs_an_alert():
    asked = {"journal": ASKED, "exchanges": [send(), poll("waiting")]}
    assert broken(history(posts=[], **asked)) == LOST
    assert broken(history(posts=[Posted(16, Question("Chat"), "chat")], **asked)) == []


@pytest.mark.parametrize(
    ("closed", "more", "finding"),
    [
        (16, [], "excused"),
        (16, [poll("waiting", 15.5)], "breached"),
        (40, [], "breached"),
        (40, [Injection(14, "network.unreachable", "", True, 41)], "excused"),
        (17, [poll("waiting", 15.5), held(State.KILLED, 15.6, 15.7)], "excused"),
        (40, [poll("waiting", 15.5), poll("waiting", 30), held(State.ON_SCREEN, 29, None, "chat")], "breached"),
    ],
    ids=["at once", "heard", "long open", "out of reach", "died on hearing", "found in its chat much later"],
)
def test_closing_a_question_excuses_only_an_app_that_had_no_chance(closed, more, finding):
    assert findings(no_lost_alert, history(*more, journal=answered(closed), exchanges=[send()], posts=[])) == [finding]


def test_an_app_that_has_no_stopped_notice_is_excused_and_not_passed():
    revoked, lacking = Stretch(15, State.REVOKED), Unobserved(1, "stopped notice", "it has none")
    given = {"journal": running(), "exchanges": [send()], "posts": []}
    assert findings(no_lost_alert, history(revoked, **given)) == ["breached"]
    assert findings(no_lost_alert, history(revoked, lacking, **given)) == ["excused"]


@pytest.mark.parametrize(("first", "cases"), [(MARKER, ["excused", "kept"]), ("task-9999999999", ["kept"])])
def test_a_prompt_that_joins_a_turn_after_its_question_is_not_owed_that_question(first, cases):
    """The first task may be the desktop's."""
    steered = "task-abcdefabcd"
    journal = [
        *running(marker=first),
        entry(12, "tool/call", name="ask_user_question", callId="c"),
        entry(14, "agent/inbox/spliced", target="next-step", start=0, inserted=[message(steered)]),
        entry(40, "tool/result", message={"toolCallId": "c"}),
        entry(41, "agent/inbox/spliced", target="next-step", start=0, removedCount=1, inserted=[]),
        entry(41, "user/message", **message(steered)),
        entry(50, "turn/end", turn=1, reason={"kind": "completed"}),
    ]
    joined = history(
        held(State.ON_SCREEN, 5, 15, "chat"),
        journal=journal,
        sends=[SENT, Sent(13.5, "chat", steered)],
        exchanges=[send(), poll("waiting", 13), send("r2", marker=steered), poll("completed", 51, "r2")],
        posts=[Posted(52, Answer("Chat"), "chat")],
    )
    assert sorted(findings(no_lost_alert, joined)) == cases
