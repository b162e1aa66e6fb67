"""The promise is shown a sound history, then the same history with one thing wrong."""

import pytest

from dshm_e2e.mobile import promises
from dshm_e2e.mobile.history import timeline
from dshm_e2e.mobile.history.history import History
from dshm_e2e.mobile.telegram.record import BotCall, Place, TelegramRecord
from dshm_e2e.run.report import picture

MARKER = "task-0123456789"
RUN = "1a2b3c4d"
PROMPT = {"id": "m", "source": {"kind": "user", "rpcId": f"{RUN}-0"}, "content": [{"type": "text", "text": MARKER}]}


def journal(ending):
    events = [
        ("turn/start", {"turn": 1}),
        ("user/message", PROMPT),
        ("assistant/message", {"message": {"content": [{"type": "text", "text": "Let me look"}]}}),
        ("tool/call", {"name": "read"}),
        ("assistant/message", {"message": {"content": [{"type": "text", "text": "one two three"}]}}),
        ("turn/end", {"turn": 1, "reason": {"kind": ending}}),
    ]
    return [{"type": kind, "time": 1000, "data": data} for kind, data in events]


def history(*parts, thread_id=5, ending="completed", **shown):
    calls = []
    for at, (number, body) in enumerate(parts):
        text = f"Run {RUN} · part {number}/3\n{body}"
        sent = {"message_id": at, "chat": {"id": -1}, "message_thread_id": thread_id, "text": text, "entities": []}
        calls.append(BotCall(at, at + 2, "sendMessage", {"text": text}, at + 2, 200, result=sent))
    record = TelegramRecord(calls, {MARKER: Place(-1, 5)}, **shown)
    return History(taken=9, journals={"chat": journal(ending)}, telegram=record)


ONE, TWO, THREE = enumerate(["one", "two", "three"], 1)


@pytest.mark.parametrize(
    "sound",
    [
        history(ONE, TWO, THREE),
        history(ONE, TWO, TWO, THREE),
        history(ONE, ONE, TWO, THREE, ONE, TWO, THREE),
        history(ONE, blocked={RUN}),
        history(deleted={RUN}),
        history(ending="error"),
    ],
)
def test_a_sound_history_keeps_the_promise(sound):
    assert promises.breaches(sound) == []


@pytest.mark.parametrize(
    ("unsound", "said"),
    [
        (history(), "yet no part came"),
        (history(ONE, TWO, blocked={"another"}), "only 2 of 3 parts came"),
        (history(ONE, THREE, TWO), "came as the parts [1, 3, 2]"),
        (history(TWO, blocked={RUN}), "came as the parts [2]"),
        (history(ONE, TWO, (2, "too"), THREE), "came as the parts [1, 2, 2, 3]"),
        (history(ONE, (2, "tw"), THREE), "other words"),
        (history(ONE, TWO, THREE, thread_id=6), "another topic"),
    ],
)
def test_a_breach_is_named(unsound, said):
    (breach,) = promises.breaches(unsound)

    assert breach.startswith(f'"Delivered or visibly blocked" is broken: the answer to {MARKER}')
    assert said in breach
    assert not promises.is_quiet(unsound)


def test_the_report_shows_each_send():
    assert f"telegram sendMessage 'Run {RUN} · part 2/3" in timeline.render(history(ONE, TWO))
    assert "part 2/3" in picture.draw(history(ONE, TWO))
