"""The user looks at the app's screens. What is seen goes into the history, for the promises to judge."""

import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from math import inf

from dshm_e2e.core import Broken, EventLog, Failed, Stretch, until
from dshm_e2e.mobile.app import looks, page
from dshm_e2e.mobile.app.foreground import Foreground
from dshm_e2e.mobile.app.looks import SETTLING_S, BackedOut, Look
from dshm_e2e.mobile.app.page import Page
from dshm_e2e.mobile.app.shade import AlertsSeen, Shade
from dshm_e2e.mobile.chat import Chats
from dshm_e2e.mobile.dsh.chat_state import ChatState
from dshm_e2e.mobile.dsh.probe import Probe
from dshm_e2e.mobile.events import State
from dshm_e2e.mobile.exchanges import Requests
from dshm_e2e.mobile.profile.schema import AppProfile
from dshm_e2e.phone.device import Device, Locator, Notification

MAX_CHATS = 2
MAX_BACKS = 5
# A press of Back may only close the keyboard, which changes nothing that can be read.
BACK_S = 2.0
# What is missing is more often on its way than out of sight.
SCROLL_AFTER_S = 0.5


class Inspection:
    def __init__(
        self,
        log: EventLog,
        device: Device,
        foreground: Foreground,
        shade: Shade,
        chats: Chats,
        probe: Probe,
        requests: Requests,
        app: AppProfile,
    ) -> None:
        self._log, self._device, self._screen, self._foreground = log, device, device.screen, foreground
        self._shade, self._chats, self._probe, self._requests, self._app = shade, chats, probe, requests, app
        self._seen: set[str | None] = set()
        self._last_read = Page("away")

    def page(self) -> Page:
        self._last_read = page.read(self._screen.source(), self._app)
        return self._last_read

    def touch(self, view: Locator) -> bool:
        """Taps it if it is there and enabled now."""
        with suppress(Failed):
            if self._screen.is_enabled(view):
                self._screen.tap(view, within_s=0)
                return True
        return False

    def press_back(self) -> Page:
        before = self.page()
        self._screen.back()
        with suppress(Failed):
            until("Back to be felt", self.page, lambda now: now.kind != before.kind, within_s=BACK_S)
        return self.page()

    def tap_alert(self, chat_id: str, card: Notification) -> bool:
        """Says whether it was still there. The app may withdraw an alert while the shade is being pulled down."""
        began = time.time()
        self._log.leave(State.NOT_WOKEN)
        try:
            self._device.shade.tap(card)
        except Broken:
            if card in self._device.shade.notifications():
                raise
            return False
        self._foreground.enter(chat_id, since=began)
        return True

    def look_around(self) -> None:
        """At the screen as it was left, one alert's chat, the chats that were opened and the list. Then leaves.

        It stops at the first screen that is wrong.
        """
        opened = [each for each in self._log.history().of(Stretch) if each.state == State.ON_SCREEN]
        unseen = [each for each in dict.fromkeys(each.subject for each in reversed(opened)) if each][:MAX_CHATS]
        self._seen.clear()
        self._log.add(AlertsSeen(time.time(), tuple(self._shade.alerts())))
        if not (self._look_here() and self._follow_an_alert()):
            return
        if self.page().kind == "away":
            self._foreground.launch(leave_picker=True)
            if not self._look_here():
                return
        while self._back_to("list") and (None in self._seen or self.look(None)):
            if not (unseen := [chat_id for chat_id in unseen if chat_id not in self._seen]):
                self._back_to("away")
                return
            if self._open(chat_id := unseen.pop(0)) and not self.look(chat_id):
                return

    def look(self, chat_id: str | None, *, by_alert: bool = False, meanwhile: Callable[[], object] = bool) -> bool:
        """Waits until nothing is wrong with this chat or the list, and says whether it came to that.

        Each button that offers to mend it gets one tap. `meanwhile` is called before each reading.
        """
        glances: list[Look] = []
        began, tapped, before = time.time(), list[str](), self._last_read

        def is_right() -> bool:
            meanwhile()
            now, shown = time.time(), self.page()
            chats = tuple(ChatState.of(each, self._probe) for each in ([chat_id] if chat_id else self._chats.by_id))
            glances.append(Look(now, shown, chat_id, chats, now - began, tuple(tapped), by_alert))
            return _has_opened_a_new_chat(before, glances) or self._is_right(glances[-1], tapped)

        found = until(
            "a settled screen", is_right, lambda right: right or glances[-1].waited_s > SETTLING_S, within_s=inf
        )
        if not _has_opened_a_new_chat(before, glances):
            self._log.add(glances[-1])
            self._seen.add(chat_id)
        return found

    def _is_right(self, look: Look, tapped: list[str]) -> bool:
        """If it is not, does what the user would."""
        shown, views = look.page, self._app.screen
        is_offline = shown.link == "offline"
        history = self._log.history().plus(self._requests.all() if is_offline or shown.command != "none" else ())
        if looks.shut_out(history, look):
            return shown.kind == ("chat" if look.chat_id else "list")
        if is_offline and looks.passing_failure(history, look.time) and look.waited_s < looks.RETRYING_S:
            return False
        name, button = ("Reconnect", views.reconnect) if is_offline else ("Check delivery", views.check_delivery)
        if (is_offline or (shown.link, shown.command) == ("online", "unconfirmed")) and name not in tapped:
            tapped.extend([name] * self.touch(button))
            return False
        if (wrong := looks.differences(look)) and look.chat_id and shown.scrolls and look.waited_s > SCROLL_AFTER_S:
            self._screen.scroll(downwards=True)
        return not (wrong or looks.unrecovered(history, look))

    def _look_here(self) -> bool:
        shown = self.page()
        if shown.kind == "chat":
            titles = {self._probe.call("present", sessionId=each)["title"]: each for each in self._chats.by_id}
            # One that the scenario has not taken into its history cannot be judged.
            return shown.title not in titles or self._look_at_open(titles[shown.title])
        return shown.kind != "list" or self.look(None)

    def _look_at_open(self, chat_id: str) -> bool:
        self._foreground.enter(chat_id)
        return self.look(chat_id)

    def _follow_an_alert(self) -> bool:
        if not (alert := next((each for each in self._shade.alerts().items() if each[0] in self._chats.by_id), None)):
            return True
        return not self.tap_alert(*alert) or self.look(alert[0], by_alert=True)

    def _open(self, chat_id: str) -> bool:
        """It may be archived, or out of sight."""
        if not (title := self._probe.call("present", sessionId=chat_id)["title"]):
            return False
        self._foreground.enter(chat_id)
        if not (is_opening := self.touch(Locator.text(title))):
            self._foreground.leave()
        return is_opening

    def _back_to(self, kind: str) -> bool:
        """Stops short if Back leaves the app first."""
        pages = [self.page()]
        while pages[-1].kind not in (kind, "away") and len(pages) <= MAX_BACKS:
            pages.append(self.press_back())
        if pages[-1].kind != "chat":
            self._foreground.leave()
        if pages[-1].kind != "list" or kind == "away":
            self._log.add(BackedOut(time.time(), tuple(pages)))
        return pages[-1].kind == kind


def _has_opened_a_new_chat(before: Page, glances: Sequence[Look]) -> bool:
    """The list gives way to a new chat once the command that starts it is confirmed."""
    pages = (before, *(each.page for each in glances))
    was_waiting = any(each.kind == "list" and each.command != "none" for each in pages)
    return not glances[-1].chat_id and was_waiting and glances[-1].page.kind == "chat"
