"""What one of the app's screens says, as a value."""

import functools
import re
from dataclasses import dataclass, fields
from typing import Literal, cast

from lxml import etree

from dshm_e2e.mobile.dsh.chat_state import Activity, clipped
from dshm_e2e.mobile.profile.schema import AppProfile
from dshm_e2e.phone.device import Locator
from dshm_e2e.phone.device.views import bounds


@dataclass(frozen=True)
class Page:
    """Only what is in sight."""

    kind: Literal["chat", "list", "other", "away"]
    """A dialog or a menu is "other", and with "away" the app is not on the screen."""
    link: Literal["online", "connecting", "offline"] = "online"
    command: Literal["none", "sending", "unconfirmed", "checking"] = "none"
    notice: str = ""
    not_sent: bool = False
    """The notice says that a command was not sent, or was refused."""
    scrolls: bool = False
    title: str = ""
    activity: Activity = "idle"
    can_stop: bool = False
    messages: tuple[str, ...] = ()
    failure: bool = False
    question: str | None = None
    """Empty if its card shows and its text is out of sight."""
    question_place: tuple[int, ...] = ()
    """Which part of how many, if the card says so."""
    hints: tuple[str, ...] = ()
    """What the chat's end says of it: "approval", "empty" or "unreadable"."""
    queued: int = 0
    queue: tuple[str, ...] = ()
    draft: str = ""
    rows: tuple[tuple[str, Activity], ...] = ()
    narrowed: bool = False
    """A search or a filter hides some chats."""

    def __repr__(self) -> str:
        unusual = (each.name for each in fields(self) if getattr(self, each.name) != each.default)
        return f"Page({', '.join(f'{name}={getattr(self, name)!r}' for name in unusual)})"

    def __str__(self) -> str:
        place = {"chat": f"“{self.title}”", "list": "the list", "other": "another screen", "away": "no screen"}
        states = (self.activity, self.link, self.command)
        words = [state for state in states if state not in ("idle", "online", "none")]
        return ", ".join(filter(None, [place[self.kind], *words, self.notice]))


def read(source: str, app: AppProfile) -> Page:
    root, views = etree.fromstring(source.encode()), app.screen

    def texts(locator: Locator) -> tuple[str, ...]:
        return tuple(clipped(view.get("text", "")) for view in _within(root, locator))

    def activity(place: list[etree._Element]) -> Activity:
        if any(_within(view, views.waiting) for view in place):
            return "waiting"
        return "running" if any(_within(view, views.running) for view in place) else "idle"

    chats, notice = _within(root, views.chats), "".join(texts(views.notice))
    if not (chats or texts(views.chat)):
        return Page("other", notice=notice) if texts(Locator.package(app.package)) else Page("away")
    checks = [view.get("enabled") == "true" for view in _within(root, views.check_delivery)]
    hints = {"approval": views.approval_hint, "empty": views.empty_hint, "unreadable": views.unreadable_hint}
    # A row that is partly out of sight may have lost its state.
    rows = [row for row in _within(root, views.row) if not _is_cut(row, chats[0])] if chats else []
    return Page(
        "list" if chats else "chat",
        "offline" if texts(views.reconnect) else "connecting" if texts(views.connecting) else "online",
        "unconfirmed" if any(checks) else "checking" if checks else "sending" if texts(views.sending) else "none",
        notice=notice,
        not_sent=any(_within(view, views.not_sent) for view in _within(root, views.notice)),
        scrolls=any(view.get("scrollable") == "true" for view in chats or _within(root, views.timeline)),
        title="".join(texts(views.title)),
        activity=activity(_within(root, views.state)),
        can_stop=bool(texts(app.views.stop)),
        messages=texts(views.message),
        failure=bool(texts(views.failure)),
        question="".join(texts(views.question)) if texts(views.question_card) else None,
        question_place=tuple(map(int, re.findall(r"-?\d+", "".join(texts(views.question_place)))[:2])),
        hints=tuple(name for name, hint in hints.items() if texts(hint)),
        queued=sum(int(number) for text in texts(views.queue_count) for number in re.findall(r"\d+", text)),
        queue=texts(views.queue_item),
        draft="".join(texts(views.draft)),
        rows=tuple(
            (clipped(t.get("text", "")), activity([row])) for row in rows for t in _within(row, views.row_title)
        ),
        narrowed=bool(texts(views.narrowed)),
    )


def _is_cut(row: etree._Element, chats: etree._Element) -> bool:
    (top, bottom), (first, last) = bounds(row)[1::2], bounds(chats)[1::2]
    return chats.get("scrollable") == "true" and (top == first or bottom == last)


def _within(view: etree._Element, locator: Locator) -> list[etree._Element]:
    return cast(list[etree._Element], _compiled(locator.condition)(view))


@functools.cache
def _compiled(condition: str) -> etree.XPath:
    return etree.XPath(f"descendant-or-self::*[{condition}]")
