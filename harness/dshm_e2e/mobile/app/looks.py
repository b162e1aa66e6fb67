"""The user's looks at a screen that has had its time to settle, and what can be wrong with one."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import field

from dshm_e2e.core import Case, Event, History, Injection, Line, Stretch, excused
from dshm_e2e.mobile.app.page import Page
from dshm_e2e.mobile.dsh.chat_state import ChatState
from dshm_e2e.mobile.events import State, Unobserved
from dshm_e2e.mobile.exchanges import Exchange

# The app takes up to 45 s to notice a connection that died without a word.
SETTLING_S = 50.0
# Its first try after a failure comes within a second. The list's own reading may wait a minute, so it is not here.
RETRYING_S = 10.0
RETRIED = ("GET /v1/capabilities", "GET /v1/workspaces", "GET /v1/presets", "GET /v1/sessions/*/events")

_MARKDOWN = re.compile(r"[*_`#|\[<>~\\&]|^\s*([-+]|\d+[.)])\s", re.MULTILINE)
_WORD = re.compile(r"[^\W\d_]+")


class Look(Event):
    """The screen when nothing was wrong with it any more, or its time was up, and DSH's chats just afterwards."""

    page: Page
    chat_id: str | None
    """Of the chat that should be open. Without one the list should be."""
    chats: tuple[ChatState, ...] = field(repr=False)
    waited_s: float = 0
    tapped: tuple[str, ...] = ()
    """The buttons with which the screen offered to mend itself."""
    by_alert: bool = False

    @property
    def place(self) -> str:
        return f"“{self.chats[0].title}”" if self.chat_id else "the list"

    @property
    def is_in_place(self) -> bool:
        if not self.chat_id:
            return self.page.kind == "list"
        return self.page.kind == "chat" and (self.page.title == self.chats[0].title or not self.chats[0].title)

    def lines(self) -> Iterator[Line]:
        taps = "".join(f" and a tap on {button}" for button in self.tapped)
        yield Line(self.time, "look", f"after {self.waited_s:.1f} s{taps}: {self.page}")


class BackedOut(Event):
    pages: tuple[Page, ...]
    """Before the first press of Back, and after each."""


def unread(history: History) -> Iterator[Case]:
    for unseen in history.of(Unobserved):
        if unseen.source == "screen":
            yield excused(f"the screen was not read, since {unseen.why}", unseen)


def shut_out(history: History, look: Look) -> Stretch | None:
    """Why the computer rightly tells the phone nothing of what is on this screen."""
    states = {State.REVOKED, State.ARCHIVED} if look.chat_id else {State.REVOKED}
    return next(iter(history.stretches(states, look.time, look.time, look.chat_id)), None)


def unrecovered(history: History, look: Look) -> str | None:
    if look.page.link != "online":
        return f"is {look.page.link}"
    if look.page.command in ("sending", "checking"):
        return f"is still {look.page.command}"
    if look.page.command == "unconfirmed" and (told := final_receipt(history, look.time)):
        return f"doubts a command whose receipt it has read as {told.receipt}"
    return None


def passing_failure(history: History, at: float) -> Exchange | None:
    """A read of the screen's that was lost or got a 503, if that is the only fault. The app needs no help after it."""
    trapped = [each for each in history.of(Exchange) if each.trap and each.ended and each.ended <= at]
    failed = (each for each in trapped if each.route in RETRIED and (each.trap == "lose" or each.status == 503))
    return next(failed, None) if len(history.of(Injection)) == 1 else None


def final_receipt(history: History, at: float) -> Exchange | None:
    """The reply that by then had told the phone the fate of the last command that it asked about."""
    before = [each for each in history.of(Exchange) if each.time <= at]
    about = [each for each in before if each.is_command or "/commands/" in each.path]
    last = about[-1].request_id if about else ""
    told = (each for each in about if each.request_id == last and each.arrived and each.arrived <= at)
    return next((each for each in told if each.receipt in ("accepted", "rejected")), None)


def differences(look: Look) -> list[str]:
    """Between the screen and DSH."""
    if not look.is_in_place:
        return [f"the screen shows {look.page}"]
    return list(_in_chat(look.page, look.chats[0]) if look.chat_id else _in_list(look.page, look.chats))


def _in_chat(page: Page, chat: ChatState) -> Iterator[str]:
    last = chat.messages[len(chat.messages) - len(page.messages) :] if page.scrolls else chat.messages
    if len(last) != len(page.messages) or not all(map(_reads_as, page.messages, last)):
        yield f"it shows the messages {list(page.messages)}, and DSH's end with {list(last)}"
    if page.activity != chat.activity:
        yield f"it says {page.activity}, and DSH is {chat.activity}"
    if page.can_stop != (chat.activity != "idle"):
        yield f"it {'offers' if page.can_stop else 'does not offer'} to stop, and DSH is {chat.activity}"
    if page.failure != chat.failure:
        yield f"it shows {'a' if page.failure else 'no'} failure, and DSH has {'one' if chat.failure else 'none'}"
    if page.question not in (("", *chat.questions) if chat.questions else (None,)):
        yield f"it asks {page.question!r}, and DSH asks {list(chat.questions)}"
    if page.question and len(page.question_place) == 2:
        place, parts = page.question_place
        if not (1 <= place <= parts <= len(chat.questions) and chat.questions[place - 1] == page.question):
            yield f"it calls {page.question!r} part {place} of {parts}, and DSH asks {list(chat.questions)}"
    yield from _in_hints(page, chat)
    if page.queued != len(chat.queue) or not _is_among(page.queue, chat.queue):
        yield f"its queue has {page.queued}, showing {list(page.queue)}, and DSH's is {list(chat.queue)}"


def _in_hints(page: Page, chat: ChatState) -> Iterator[str]:
    if ("approval" in page.hints) != (awaits_approval := chat.activity == "waiting" and not chat.questions):
        yield f"it {'does not say' if awaits_approval else 'wrongly says'} that the agent waits for an approval"
    if "empty" in page.hints and chat.messages:
        yield "it calls the chat empty"
    if "unreadable" in page.hints:
        yield "it says that the chat cannot be shown"


def _in_list(page: Page, chats: Sequence[ChatState]) -> Iterator[str]:
    """A chat without a title of its own cannot be told from another."""
    titles = [chat.title for chat in chats]
    for chat in (chat for chat in chats if chat.title and titles.count(chat.title) == 1):
        shown = [activity for title, activity in page.rows if title == chat.title]
        # The API's list knows only of questions, so a chat that waits for an approval may be shown at work.
        right = [[chat.activity], *[["running"]] * (chat.activity == "waiting" and not chat.questions)]
        if shown and chat.archived:
            yield f"it has “{chat.title}”, which is archived"
        elif shown and shown not in right:
            yield f"it has “{chat.title}” as {' and '.join(shown)}, and DSH is {chat.activity}"
        elif not (shown or chat.archived or page.scrolls or page.narrowed) and chat.messages:
            yield f"it lacks “{chat.title}”"


def _reads_as(shown: str, said: str) -> bool:
    """Markdown loses its signs and addresses, and a table is turned round. No word may be added."""
    if shown.split() == said.split():
        return True
    is_clipped = "…" in shown
    words = _WORD.findall(shown)[: 1 if is_clipped else None]
    return bool(_MARKDOWN.search(said)) and {*words} <= {*_WORD.findall(said)}


def _is_among(shown: Sequence[str], queue: Sequence[str]) -> bool:
    """In order. One that has only attachments is shown by their names."""
    rest = iter(queue)
    return all(any(text == queued or not queued.strip() for queued in rest) for text in shown)
