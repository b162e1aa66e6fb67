"""The promises about what the user sees, each on a sound history with one thing wrong."""

from dataclasses import replace

import pytest
from histories import MARKER, broken, findings, history, poll, send

from dshm_e2e.core import Injection, Stretch
from dshm_e2e.mobile.app.looks import BackedOut, Look
from dshm_e2e.mobile.app.page import Page
from dshm_e2e.mobile.dsh.chat_state import ChatState
from dshm_e2e.mobile.events import State, Unobserved
from dshm_e2e.mobile.exchanges import Exchange
from dshm_e2e.mobile.observers.screen import Shown, Touched
from dshm_e2e.mobile.promises.it_recovers import it_recovers
from dshm_e2e.mobile.promises.no_dead_end import no_dead_end
from dshm_e2e.mobile.promises.screen_agrees import screen_agrees
from dshm_e2e.mobile.promises.screen_tells_the_truth import screen_tells_the_truth

AGREES, TRUTH = "The screen agrees with DSH", "The screen tells the truth"
CHAT = ChatState("chat", "Chat", messages=("Hello", "Hi", MARKER, "Done"))
OPEN = Page("chat", title="Chat", messages=CHAT.messages)
LIST = Page("list", rows=(("Chat", "idle"),))
WAITS, WAITING = replace(OPEN, activity="waiting", can_stop=True), replace(CHAT, activity="waiting")
ASKING = replace(WAITING, questions=("Go on?", "Why?"))
TYPED = (Stretch(5, State.ON_SCREEN, "chat", 12), Touched(8, f"Work ({MARKER})"), Touched(9.1))


def look(page=OPEN, chat=CHAT, **more):
    return Look(80, page, "chat" if page.kind == "chat" or more else None, (chat,), **more)


def unsent(*more):
    """The history of a send that never left the phone."""
    return history(*more, journal=[], exchanges=[], posts=[])


@pytest.mark.parametrize(
    ("page", "chat"),
    [
        (OPEN, CHAT),
        (LIST, CHAT),
        (replace(OPEN, scrolls=True, messages=(MARKER, "Done")), CHAT),
        (replace(OPEN, messages=("Disk\n\n• logs",)), replace(CHAT, messages=("# Disk\n- **logs**",))),
        (replace(OPEN, queued=3), replace(CHAT, queue=("a", "b", "c"))),
        (replace(WAITS, question="Why?", question_place=(2, 2)), ASKING),
        (replace(WAITS, hints=("approval",)), WAITING),
        (replace(OPEN, messages=(), hints=("empty",)), replace(CHAT, messages=())),
        (replace(LIST, rows=(), narrowed=True), CHAT),
        (replace(LIST, rows=(("Chat", "running"),)), replace(CHAT, activity="waiting")),
        (replace(LIST, rows=()), replace(CHAT, archived=True)),
    ],
)
def test_a_screen_that_shows_what_dsh_has_agrees(page, chat):
    sound = history(look(page, chat))
    assert (broken(sound), findings(screen_agrees, sound), findings(it_recovers, sound)) == ([], ["kept"], ["kept"])


@pytest.mark.parametrize(
    ("page", "chat"),
    [
        (replace(OPEN, messages=CHAT.messages[:-1]), CHAT),
        (replace(OPEN, messages=CHAT.messages[1:]), CHAT),
        (replace(OPEN, scrolls=True, messages=CHAT.messages[:-1]), CHAT),
        (replace(OPEN, scrolls=True, messages=(*CHAT.messages, MARKER)), CHAT),
        (replace(OPEN, messages=("Disk logs and more",)), replace(CHAT, messages=("# Disk\n- **logs**",))),
        (replace(OPEN, title="Old title"), CHAT),
        (replace(OPEN, activity="running"), CHAT),
        (replace(OPEN, can_stop=True), CHAT),
        (OPEN, replace(CHAT, failure=True)),
        (replace(OPEN, question="Go on?"), CHAT),
        (replace(OPEN, activity="waiting", can_stop=True), replace(CHAT, activity="waiting", questions=("Go on?",))),
        *((replace(WAITS, question="Why?", question_place=place), ASKING) for place in [(0, 2), (1, 2), (2, 3)]),
        *((replace(OPEN, hints=(hint,)), CHAT) for hint in ("approval", "empty", "unreadable")),
        (WAITS, WAITING),
        (OPEN, replace(CHAT, queue=("a",))),
        (replace(OPEN, queued=2, queue=("b", "a")), replace(CHAT, queue=("a", "b"))),
        (replace(LIST, rows=()), CHAT),
        (replace(LIST, rows=LIST.rows * 2), CHAT),
        (LIST, replace(CHAT, activity="running")),
        (replace(LIST, rows=(("Chat", "running"),)), replace(CHAT, activity="waiting", questions=("Go on?",))),
        (LIST, replace(CHAT, archived=True)),
    ],
)
def test_any_difference_from_dsh_is_a_breach(page, chat):
    assert broken(history(look(page, chat))) == [AGREES]


@pytest.mark.parametrize(
    "wrong", [{"link": "offline"}, {"link": "connecting"}, {"command": "sending"}, {"command": "unconfirmed"}]
)
def test_a_screen_that_has_not_recovered_is_blamed_once(wrong):
    assert broken(history(look(replace(OPEN, **wrong)))) == ["It recovers"]


def test_doubt_about_a_command_without_a_receipt_may_stay():
    assert broken(unsent(look(replace(OPEN, messages=(), command="unconfirmed"), replace(CHAT, messages=())))) == []


def test_an_archived_chat_may_be_offline_and_no_other():
    offline = look(replace(OPEN, link="offline"))
    assert findings(it_recovers, history(offline, Stretch(70, State.ARCHIVED, "chat"))) == ["excused"]
    assert findings(it_recovers, history(offline, Stretch(70, State.ARCHIVED, "other"))) == ["breached"]


def test_an_app_whose_screen_cannot_be_read_is_never_shown_as_keeping_them():
    unread = history(Unobserved(0, "screen", "the profile lacks app.screen"))
    for promise in (screen_agrees, it_recovers, no_dead_end, screen_tells_the_truth):
        assert findings(promise, unread) == ["excused"]


@pytest.mark.parametrize(
    ("kinds", "finding"),
    [(["chat", "list", "away"], "kept"), (["chat", "away"], "breached"), (["other"] * 6, "breached")],
)
def test_back_leads_out_by_way_of_the_list(kinds, finding):
    assert findings(no_dead_end, history(BackedOut(80, tuple(map(Page, kinds))))) == [finding]


@pytest.mark.parametrize("page", [LIST, replace(OPEN, title="Other"), replace(OPEN, title="Other", link="offline")])
def test_an_alert_that_leads_elsewhere_is_a_dead_end(page):
    assert broken(history(look(by_alert=True))) == []
    assert broken(history(look(page, by_alert=True))) == ["No dead end"]


def test_a_message_is_shown_only_if_dsh_took_it():
    shown = Shown(12, replace(OPEN, messages=(MARKER,)), 13)
    assert broken(history(shown)) == []
    assert broken(unsent(shown)) == [TRUTH]


def test_not_sent_is_never_said_of_what_dsh_took():
    notice = Shown(12, replace(OPEN, messages=(), notice="Not sent.", not_sent=True), 13)
    assert broken(history(notice)) == [TRUTH]
    assert broken(history(notice, exchanges=[replace(send(), reply={}, delivered=False), poll("completed")])) == [TRUTH]
    assert broken(history(notice, journal=[], exchanges=[send(receipt="rejected")], posts=[])) == []


@pytest.mark.parametrize(
    ("later", "finding"), [(None, "breached"), ("pending", "breached"), ("accepted", "breached"), ("rejected", "kept")]
)
def test_a_command_that_is_under_way_is_not_called_refused(later, finding):
    removal = replace(send(receipt="pending"), target="/v1/sessions/chat/queue", request={"requestId": "r1"})
    receipt = {"requestId": "r1", "status": later}
    reads = [Exchange(11.2, "GET", "/v1/commands/r1", 11.5, 200, True, reply=receipt)] if later else []
    notice = Shown(12, Page("chat", notice="The computer refused.", not_sent=True), 13)
    assert findings(screen_tells_the_truth, history(notice, exchanges=[removal, *reads])) == [finding]


def test_not_sent_after_another_tap_is_about_the_message_only_while_the_input_holds_it():
    notice = replace(OPEN, notice="Not sent.", not_sent=True)
    assert broken(history(Touched(11.5), Shown(12, notice, 13))) == []
    assert broken(history(Touched(11.5), Shown(12, replace(notice, draft=MARKER), 13))) == [TRUTH]


@pytest.mark.parametrize(("until", "finding"), [(15, "kept"), (17, "breached")])
def test_sending_does_not_outlive_its_receipt(until, finding):
    sending = Shown(10, Page("chat", command="sending"), until)
    assert findings(screen_tells_the_truth, history(sending)) == [finding]


def test_a_draft_stays_until_dsh_has_it_and_no_longer():
    blank, page = replace(CHAT, messages=()), replace(OPEN, messages=())
    assert broken(history(*TYPED, look())) == []
    assert broken(history(*TYPED, look(replace(OPEN, draft=MARKER)))) == [TRUTH]
    assert broken(unsent(*TYPED, look(replace(page, draft=MARKER), blank))) == []
    assert broken(unsent(*TYPED, look(page, blank))) == [TRUTH]


@pytest.mark.parametrize(("killed", "finding"), [(8.5, "excused"), (11, "breached")])
def test_only_a_kill_just_after_typing_excuses_a_lost_draft(killed, finding):
    gone = look(replace(OPEN, messages=()), replace(CHAT, messages=()))
    assert findings(screen_tells_the_truth, unsent(*TYPED, Stretch(killed, State.KILLED, None, 12), gone)) == [finding]


@pytest.mark.parametrize(
    ("path", "status", "trap", "faults", "tapped", "finding"),
    [
        ("presets", 503, "answer", 1, ("Reconnect",), "breached"),
        ("sessions/chat-1/events", None, "lose", 1, ("Reconnect",), "breached"),
        ("presets", 503, "answer", 1, (), "kept"),
        ("presets", 404, "answer", 1, ("Reconnect",), "kept"),
        ("presets", 503, "answer", 2, ("Reconnect",), "kept"),
        ("sessions", 503, "answer", 1, ("Reconnect",), "kept"),
    ],
)
def test_one_read_that_failed_in_passing_needs_no_tap(path, status, trap, faults, tapped, finding):
    injected = [Injection(60, "network.hold_request", "Held", lasting=True)] * faults
    failed = Exchange(70, "GET", f"/v1/{path}", 71, status, trap=trap)
    assert findings(it_recovers, history(*injected, failed, look(tapped=tapped))) == [finding]
