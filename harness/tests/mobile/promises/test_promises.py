"""Each promise is shown a sound history, then the same history with one thing wrong."""

import io
import math

import pytest
from PIL import Image

from dshm_e2e.mobile import promises
from dshm_e2e.mobile.history import timeline
from dshm_e2e.mobile.history.events import Post, Send, Spell, State
from dshm_e2e.mobile.history.exchanges import Exchange
from dshm_e2e.mobile.history.history import History
from dshm_e2e.mobile.notices import Answer, Error, Ongoing, Question, Stopped, Stray
from dshm_e2e.phone import pictures

MARKER = "task-0123456789"
OTHER = "task-aaaaaaaaaa"
ENDED = 20
HEARD = 21
POSTED = 21.5


def event(time, kind, **data):
    return {"type": kind, "time": time * 1000, "data": data}


def message(marker=MARKER, *attachments):
    return {"id": marker, "source": {"kind": "user"}, "content": [{"type": "text", "text": marker}, *attachments]}


def send(request_id="r1", receipt="accepted", marker=MARKER, **more):
    request = {"requestId": request_id, "text": marker, **more}
    reply = {"requestId": request_id, "status": receipt}
    return Exchange("POST", "/v1/sessions/chat/messages", 10, 11, 200, True, request, reply)


def poll(status, ended=HEARD):
    reply = {"outcomes": [{"requestId": "r1", "status": status}]}
    return Exchange("GET", "/v1/sessions/chat/prompt-outcomes", 12, ended, 200, True, reply=reply)


def running(*attachments):
    return [
        event(10, "agent/inbox/spliced", target="next-turn", start=0, inserted=[message(MARKER, *attachments)]),
        event(11, "turn/start", turn=1),
        event(11, "agent/inbox/spliced", target="next-turn", start=0, removedCount=1, inserted=[]),
        event(11, "user/message", **message(MARKER, *attachments)),
    ]


def ended(kind="completed", **more):
    return event(ENDED, "turn/end", turn=1, reason={"kind": kind, **more})


def history(journal=None, **changes):
    sound = {
        "taken": 60,
        "sends": [Send(9, "chat", MARKER)],
        "exchanges": [send(), poll("completed")],
        "journals": {"chat": [*running(), ended()] if journal is None else journal},
        "posts": [Post(10, Ongoing(), None), Post(POSTED, Answer("Chat"), "chat")],
        "shade": [Answer("Chat")],
        "secrets": {"s3cret"},
    }
    return History(**{**sound, **changes})


def broken(history):
    return sorted({breach.split('"')[1] for breach in promises.breaches(history)})


def test_a_sound_history_keeps_every_promise():
    assert broken(history()) == []
    assert promises.is_quiet(history())


def test_the_timeline_is_in_the_order_of_time():
    lines = timeline.render(history()).splitlines()
    assert [line.split(None, 2)[2] for line in lines[-3:]] == [
        "turn 1 ended: completed",
        "#0 200, r1 is completed",
        "posted Answer('Chat')",
    ]


def test_a_prompt_that_ran_twice():
    assert broken(history([*running(), event(12, "user/message", **message()), ended()])) == ["At most once"]


def test_a_prompt_accepted_under_two_ids():
    assert broken(history(exchanges=[send("r1"), send("r2")])) == ["At most once"]


@pytest.mark.parametrize(
    ("first", "second", "expected"),
    [
        ("pending", "accepted", []),
        ("uncertain", "accepted", ["Receipts settle once"]),
        ("accepted", "pending", ["Receipts settle once"]),
    ],
)
def test_a_receipt_changes_only_from_pending(first, second, expected):
    read = Exchange("GET", "/v1/commands/r1", 12, 13, 200, True, reply={"requestId": "r1", "status": second})
    assert broken(history(exchanges=[send(receipt=first), read])) == expected


def test_an_accepted_prompt_that_dsh_never_saw():
    assert broken(history([], posts=[])) == ["Receipts settle once"]


def test_a_missing_alert_is_waited_for_and_then_lost():
    assert broken(history(posts=[])) == ["No lost alert"]
    assert not promises.is_quiet(history(posts=[]))


@pytest.mark.parametrize(
    ("spell", "excused"),
    [
        (Spell(State.ON_SCREEN, 5, math.inf, "chat"), True),
        (Spell(State.ON_SCREEN, 5, 15, "chat"), False),
        (Spell(State.ON_SCREEN, 40, math.inf, "chat"), False),
        (Spell(State.ON_SCREEN, 5, math.inf, "another"), False),
        (Spell(State.FORCE_STOPPED, 15), True),
        (Spell(State.FORCE_STOPPED, 15, 30), False),
        (Spell(State.LOCKED, 15, 30), False),
        (Spell(State.NOTIFICATIONS_OFF, 15, 16), True),
        (Spell(State.NOTIFICATIONS_OFF, 1, 2), False),
        (Spell(State.EXPIRED, 15), True),
        (Spell(State.EXPIRED, 50), False),
    ],
)
def test_what_excuses_a_missing_alert(spell, excused):
    assert broken(history(posts=[], spells=[spell])) == ([] if excused else ["No lost alert"])


@pytest.mark.parametrize("state", [State.REFUSED, State.EXPIRED, State.DAMAGED, State.ARCHIVED])
def test_a_watch_that_ends_early_must_say_so(state):
    ended_early = {"spells": [Spell(state, 15)], "exchanges": [send()]}
    assert broken(history(running(), posts=[], **ended_early)) == ["No lost alert"]
    assert broken(history(running(), posts=[Post(16, Stopped("expired"), "chat")], **ended_early)) == []
    assert broken(history(posts=[Post(16, Stopped("expired"), None)], **ended_early)) == []


def test_saying_so_is_no_excuse_for_giving_up_without_a_reason():
    assert broken(history(posts=[Post(16, Stopped("revoked"), "chat")], exchanges=[send()])) == ["No lost alert"]


def test_a_chat_that_the_computer_calls_gone_is_a_reason():
    reply = {"outcomes": [{"requestId": "r1", "status": "unknown", "gone": True}]}
    exchanges = [send(), Exchange("GET", "/v1/prompt-outcomes", 12, 15, 200, True, reply=reply)]
    assert broken(history(running(), posts=[], exchanges=exchanges)) == ["No lost alert"]
    assert broken(history(posts=[Post(16, Stopped("chat gone"), "chat")], exchanges=exchanges)) == []


@pytest.mark.parametrize(("newer", "expected"), [(31, []), (32, ["No lost alert"])])
def test_the_33rd_watch_pushes_the_oldest_out(newer, expected):
    sends = [Send(9, "chat", MARKER), *(Send(12 + n / 10, "other", f"task-{n:010}") for n in range(newer))]
    assert broken(history(running(), posts=[], exchanges=[send()], sends=sends)) == expected


@pytest.mark.parametrize(
    "posts",
    [
        [Post(POSTED, Answer("Chat"), "chat"), Post(30, Stopped("expired"), "chat")],
        [Post(15, Stopped("expired"), "other"), Post(POSTED, Answer("Chat"), "chat")],
        [Post(15, Stopped("expired"), "chat"), Post(19, Stopped("expired"), "chat"), Post(22, Answer("Chat"), "chat")],
    ],
    ids=["after the answer", "another chat", "twice"],
)
def test_needless_word_of_a_stop(posts):
    assert broken(history(posts=posts)) == ["No false alert"]


@pytest.mark.parametrize(("stream_ended", "expected"), [(ENDED + 0.5, []), (ENDED - 1, ["No lost alert"])])
def test_an_answer_read_before_the_poll_told_of_it_needs_no_alert(stream_ended, expected):
    stream = Exchange("GET", "/v1/sessions/chat/events", 8, stream_ended, 200)
    left = Spell(State.ON_SCREEN, 5, ENDED + 0.5, "chat")
    assert broken(history(posts=[], spells=[left], exchanges=[send(), stream, poll("completed", 30)])) == expected


def test_the_chat_on_screen_does_not_excuse_a_missing_error():
    on_screen = {"spells": [Spell(State.ON_SCREEN, 5)], "exchanges": [send(), poll("failed")]}
    failed = [*running(), ended("error")]
    assert broken(history(failed, posts=[], **on_screen)) == ["No lost alert"]
    assert broken(history(failed, posts=[Post(POSTED, Error("Chat · no"), "chat")], **on_screen)) == []


def test_an_open_question_needs_an_alert_and_an_answered_one_does_not():
    asked = [*running(), event(15, "tool/call", name="ask_user_question", callId="c")]
    assert broken(history(asked, posts=[])) == ["No lost alert"]
    assert broken(history(asked, posts=[Post(16, Question("Chat"), "chat")])) == []
    assert broken(history([*asked, event(16, "tool/result", message={"toolCallId": "c"})], posts=[])) == []


@pytest.mark.parametrize(
    "wrong",
    [
        history(running()),
        history(sends=[]),
        history([*running(), ended("aborted", reason={"kind": "user"})]),
        history(posts=[Post(POSTED, Answer("Chat"), "chat"), Post(30, Answer("Chat"), "chat")]),
        history(posts=[Post(POSTED, Answer("Chat"), "chat"), Post(30, Answer("Chat"), "chat")], app_deaths=[28]),
        history(posts=[Post(POSTED, Answer("Chat"), "chat"), Post(30, Stray("?"), None)]),
    ],
    ids=["still running", "desktop's", "stopped", "twice", "twice after a late death", "unknown"],
)
def test_false_alerts(wrong):
    assert broken(wrong) == ["No false alert"]


@pytest.mark.parametrize(
    "post",
    [Post(ENDED - 1, Answer("Chat"), "chat"), Post(POSTED, Answer("Chat"), "other"), Post(POSTED, Error("x"), "chat")],
    ids=["early", "another chat", "another kind"],
)
def test_a_wrong_alert_does_not_stand_in_for_the_right_one(post):
    assert broken(history(posts=[post])) == ["No false alert", "No lost alert"]


def test_an_alert_may_be_repeated_when_the_app_died_while_posting_it():
    posts = [Post(POSTED, Answer("Chat"), "chat"), Post(30, Answer("Chat"), "chat")]
    assert broken(history(posts=posts, app_deaths=[POSTED + 0.1])) == []


def test_two_prompts_in_one_turn_give_one_alert():
    shared = {
        "journal": [*running(), event(12, "user/message", **message(OTHER)), ended()],
        "sends": [Send(9, "chat", MARKER), Send(11, "chat", OTHER)],
    }
    assert broken(history(**shared)) == []
    assert broken(history(posts=[Post(t, Answer("Chat"), "chat") for t in (22, 23)], **shared)) == ["No false alert"]


@pytest.mark.parametrize(
    "left",
    [{"shade": [Ongoing()]}, {"app_services": ["Service"]}, {"exchanges": [send(), poll("running", ended=None)]}],
    ids=["card", "service", "poll"],
)
def test_orphans(left):
    assert broken(history(**left)) == ["No orphan"]
    assert broken(history(running(), posts=[], **left)) == []


def test_a_refused_prompt_is_not_owed():
    assert broken(history([], posts=[], shade=[Ongoing()], exchanges=[send(receipt="rejected")])) == ["No orphan"]
    assert broken(history([], posts=[], shade=[Ongoing()], exchanges=[send(receipt="uncertain")])) == []


def with_upload(*stored, **changes):
    parts = [{"type": "image", "attachment": {"attachmentId": f"sha256:{sha256}"}} for sha256 in stored]
    upload = Exchange("POST", "/v1/sessions/chat/uploads", 1, 2, 201, True, reply={"uploadId": "u"}, sent_sha256="aa")
    return history([*running(*parts), ended()], exchanges=[upload, send(uploadIds=["u"])], **changes)


def test_uploads_must_arrive_with_their_hash():
    assert broken(with_upload("aa")) == []
    assert broken(with_upload("bb")) == ["Bytes intact"]
    assert broken(with_upload()) == ["Bytes intact"]


def test_a_reencoded_image_is_judged_by_its_pixels():
    def thumbnail(image, format):
        image.convert("RGB").save(file := io.BytesIO(), format)
        return pictures.thumbnail(file.getvalue())

    image = Image.linear_gradient("L")
    original = thumbnail(image, "PNG")
    assert broken(with_upload("bb", thumbnails={"aa": original, "bb": thumbnail(image, "JPEG")})) == []
    turned = thumbnail(image.rotate(180), "JPEG")
    assert broken(with_upload("bb", thumbnails={"aa": original, "bb": turned})) == ["Bytes intact"]


@pytest.mark.parametrize(
    "change",
    [
        {"logs": {"plugin": "ok\nTraceback (most recent call last):\n  boom"}},
        {"logs": {"app": "1.0 5 E AndroidRuntime: FATAL EXCEPTION: main"}},
        {"logs": {"relay": "bearer s3cret"}},
        {"logs": {"app": f"sending {MARKER}"}},
        {"unasked_exits": ["plugin"]},
    ],
)
def test_crashes_and_leaks(change):
    assert broken(history(**change)) == ["No crash, no leak"]


def test_only_the_products_logs_can_leak():
    assert broken(history(logs={"dsh": "s3cret", "model": MARKER, "logcat": MARKER})) == []
