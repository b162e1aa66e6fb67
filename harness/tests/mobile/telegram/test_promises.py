"""The promise is shown a sound history, then the same history with one thing wrong."""

import pytest

from dshm_e2e.core import History
from dshm_e2e.mobile.telegram.answers import finished_answers
from dshm_e2e.mobile.telegram.calls import BotCall, Place
from dshm_e2e.mobile.telegram.events import RunBlocked, RunDeleted, TaskWritten
from dshm_e2e.mobile.telegram.promises import delivered_or_blocked
from dshm_e2e.run.report import timeline

MARKER = "task-0123456789"
RUN = "1a2b3c4d"
PROMPT = {"id": "m", "source": {"kind": "user", "rpcId": f"{RUN}-0"}, "content": [{"type": "text", "text": MARKER}]}


def journal(ending, answer):
    events = [
        ("turn/start", {"turn": 1}),
        ("user/message", PROMPT),
        ("assistant/message", {"message": {"content": [{"type": "text", "text": "Let me look"}]}}),
        ("tool/call", {"name": "read"}),
        ("assistant/message", {"message": {"content": [{"type": "text", "text": answer}]}}),
        ("turn/end", {"turn": 1, "reason": {"kind": ending}}),
    ]
    return [{"type": kind, "time": 1000, "data": data} for kind, data in events]


def history(*parts, thread_id=5, ending="completed", answer="one two three", shown=()):
    calls = []
    for at, (number, body) in enumerate(parts):
        text = f"Run {RUN} · part {number}/3\n{body}"
        sent = {"message_id": at, "chat": {"id": -1}, "message_thread_id": thread_id, "text": text, "entities": []}
        calls.append(BotCall(at + 2, at, "sendMessage", {"text": text}, at + 2, 200, result=sent))
    answers = finished_answers(journal(ending, answer))
    return History([TaskWritten(0, MARKER, Place(-1, 5)), *answers, *calls, *shown], taken=9)


def findings(history):
    return [case.finding for case in delivered_or_blocked.judge(history).cases]


ONE, TWO, THREE = enumerate(["one", "two", "three"], 1)


@pytest.mark.parametrize(
    "sound",
    [
        history(ONE, TWO, THREE),
        history(ONE, TWO, TWO, THREE),
        history(ONE, ONE, TWO, THREE, ONE, TWO, THREE),
        history(ONE, shown=[RunBlocked(9, RUN)]),
    ],
)
def test_a_sound_history_keeps_the_promise(sound):
    assert findings(sound) == ["kept"]


def test_a_deleted_answer_is_excused_and_a_failed_turn_has_none():
    assert findings(history(shown=[RunDeleted(9, RUN)])) == ["excused"]
    assert findings(history(ending="error")) == []


@pytest.mark.parametrize(
    ("answer", "right", "wrong"),
    [
        ("Call snake_case_name now", "Call snake_case_name now", "Call snakecasename now"),
        ("Fixed in #12", "Fixed in #12", "Fixed in 12"),
        ("Tom & Jerry", "Tom & Jerry", "Tom &amp; Jerry"),
        ("a < b and <b>c</b>", "a < b and <b>c</b>", "a < b and c"),
        ("**All** is `well`", "All is well", "All is"),
        ("# Plan\n\n- first\n- second", "Plan • first • second", "Plan • second • first"),
        ("See [it](http://a.invalid) here", "See it (http://a.invalid) here", "See (http://a.invalid) here"),
        ("```sh\nrm *.tmp\n```", "rm *.tmp", "rm .tmp"),
        ("| a | b |\n|-|-|\n| 1 | 2 |", "| a | b | |-|-| | 1 | 2 |", "| a | b |"),
        ("long " * 20_000, "long " * 13_000, "short"),
    ],
    ids=lambda text: text[:12],
)
def test_markdown_may_change_its_looks_but_not_its_words(answer, right, wrong):
    assert findings(history((1, right), (2, ""), (3, ""), answer=answer)) == ["kept"]
    assert findings(history((1, wrong), (2, ""), (3, ""), answer=answer)) == ["breached"]


@pytest.mark.parametrize(
    ("unsound", "said"),
    [
        (history(), "yet no part came"),
        (history(ONE, TWO, shown=[RunBlocked(9, "another")]), "only 2 of 3 parts came"),
        (history(ONE, THREE, TWO), "came as the parts [1, 3, 2]"),
        (history(TWO, shown=[RunBlocked(9, RUN)]), "came as the parts [2]"),
        (history(ONE, TWO, (2, "too"), THREE), "came as the parts [1, 2, 2, 3]"),
        (history(ONE, (2, "tw"), THREE), "other words"),
        (history(ONE, TWO, THREE, thread_id=6), "another topic"),
    ],
)
def test_a_breach_is_named(unsound, said):
    [breach] = delivered_or_blocked.judge(unsound).breached
    assert breach.text.startswith(f"the answer to {MARKER}")
    assert said in breach.text


def test_the_report_shows_each_send():
    assert f"telegram sendMessage 'Run {RUN} · part 2/3" in history(ONE, TWO).text()
    assert "part 2/3" in timeline.draw(history(ONE, TWO))
