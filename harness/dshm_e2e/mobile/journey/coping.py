"""How a journey's user gets on with a screen on which anything may go wrong."""

import time
from collections.abc import Callable
from contextlib import suppress

from dshm_e2e.core import Failed, until
from dshm_e2e.mobile.app import wording
from dshm_e2e.mobile.app.foreground import Foreground
from dshm_e2e.mobile.app.inspection import Inspection
from dshm_e2e.mobile.app.looks import SETTLING_S
from dshm_e2e.mobile.app.page import Page
from dshm_e2e.mobile.chat import Chat
from dshm_e2e.mobile.exchanges import Requests
from dshm_e2e.mobile.profile.schema import AppProfile
from dshm_e2e.phone.device import Locator, Notification
from dshm_e2e.phone.device.screen import Screen

# One fault may spoil two tries: its own, and one while the parts recover.
TRIES = 3
CHECK_PAUSE_S = 1.0


class Hindered(Exception):
    """The user has seen why this try will not work, and begins again."""


class Coping:
    def __init__(
        self, screen: Screen, inspection: Inspection, foreground: Foreground, requests: Requests, app: AppProfile
    ) -> None:
        self._screen, self._inspection, self._foreground = screen, inspection, foreground
        self._requests, self._app = requests, app
        self.page, self.touch = inspection.page, inspection.touch
        self.waiting: dict[Callable[[], bool], Callable[[], object]] = {}
        """What is to be done as soon as its moment has come, such as a kill when a trap has caught a write."""
        self.chat: Chat | None = None
        """The one that was last opened."""
        self.warnings_cleared = 0
        self.has_met_a_fault = False
        """Until then all must work at the first try."""

    def named(self, text: str) -> Locator:
        text = wording.translate(self._app, text)
        return Locator.text(text) | Locator.description(text)

    def persist[T](self, attempt: Callable[[], T]) -> T:
        hindrances: list[str] = []
        while len(hindrances) < TRIES:
            try:
                return attempt()
            except Hindered as hindrance:
                if not self.has_met_a_fault:
                    raise Failed(f"No fault was injected, yet the user had to try again: {hindrance}") from None
                hindrances.append(str(hindrance))
        raise Failed(f"The user gave up after {TRIES} tries: {'; '.join(hindrances)}")

    def wait(self, wanted: str, holds: Callable[[Page], object]) -> None:
        def look() -> Page:
            self._strike_when_due()
            return self.page()

        until(wanted, look, holds, within_s=SETTLING_S)

    def expect(self, wanted: str, holds: Callable[[Page], object]) -> None:
        """Like `wait`, but a notice or a doubt ends the try."""

        def holds_unhindered(page: Page) -> object:
            if not (held := holds(page)) and (page.notice or page.command == "unconfirmed"):
                raise Hindered(f"it showed {page}")
            return held

        self.wait(wanted, holds_unhindered)

    def press(self, *views: Locator | str) -> None:
        """One after another, each once it can be tapped."""
        for view in (self.named(each) if isinstance(each, str) else each for each in views):
            self._press(view)

    def command(self, chat: Chat, wanted: str, give: Callable[[], None], is_over: Callable[[], object]) -> None:
        """Gives it until, by DSH, it is done or has lost its point. A screen that shows no trouble must be right."""

        def attempt() -> None:
            if self.show(chat) and not is_over():
                give()
                self.expect(f"{wanted}, or word why not", lambda page: page.command == "none" and is_over())

        self.persist(attempt)

    def show(self, chat: Chat | None) -> bool:
        """Gets this chat or the list on the screen, online and ready for a command. An archived chat cannot be."""
        if chat and chat.read().archived:
            return False
        if not self._is_at(chat):
            self.go_to_list()
            if chat:
                self._open(chat)
        self._look(chat)
        if self.page().command != "none":
            self.wait("the delivery to be confirmed, or to be known as doubtful", self._resolve_doubt)
        if self.page().notice:
            self.wait("the notice to close", lambda page: not page.notice or not self.touch(self.named("Close")))
        return True

    def go_to_list(self) -> None:
        self.wait("the list of chats", self._towards_list)

    def follow_alert(self, chat: Chat, card: Notification) -> None:
        if self._inspection.tap_alert(chat.id, card):
            self.chat = chat
            self._look(chat, by_alert=True)

    def look(self) -> None:
        """At the chat or the list that is on the screen, if any."""
        with suppress(Hindered):
            self._strike_when_due()
            if self.chat and self._is_at(self.chat):
                self._look(self.chat)
            elif self._is_at(None):
                self._look(None)

    def _press(self, view: Locator) -> None:
        self.expect(f"to tap {view}", lambda _: self.touch(view))

    def _strike_when_due(self) -> None:
        for has_come in [moment for moment in self.waiting if moment()]:
            self.waiting.pop(has_come)()
            raise Hindered("the fault struck")

    def _look(self, chat: Chat | None, *, by_alert: bool = False) -> None:
        if not self._inspection.look(chat.id if chat else None, by_alert=by_alert, meanwhile=self._strike_when_due):
            raise Failed(f"Wanted the screen to settle within {SETTLING_S:g} s, but it shows {self.page()}")

    def _is_at(self, chat: Chat | None) -> bool:
        kind, stretch = self.page().kind, self._foreground.stretch
        return bool(kind == "chat" and stretch and stretch.subject == chat.id) if chat else kind == "list"

    def _towards_list(self, page: Page) -> bool:
        match page.kind:
            case "away":
                self._foreground.launch()
            case "chat":
                self.touch(self._app.views.back_to_list)
            case "other":
                self._inspection.press_back()
            case "list" if page.narrowed:
                self._screen.fill(self.named("Search chats"), "")
            case "list":
                self._foreground.leave()
                return True
        return False

    def _open(self, chat: Chat) -> None:
        self._look(None)
        self.chat = chat
        self._foreground.enter(chat.id)
        self.wait(f"to tap “{chat.title}”", lambda _: self.touch(Locator.text(chat.read().title)))

    def _resolve_doubt(self, page: Page) -> bool:
        """Checks for as long as the computer may yet find out, and then clears the warning."""
        if page.command == "unconfirmed":
            last = next(reversed(self._requests.all(lambda each: each.is_command or "/commands/" in each.path)), None)
            is_read = last and last.method == "GET" and last.delivered and not last.trap
            if last and is_read and (last.status == 404 or last.receipt == "uncertain"):
                if self.touch(self.named("Clear local delivery warning")):
                    self.warnings_cleared += 1
                    self.press("Clear warning")
                    self.wait("the warning to go", lambda page: page.kind != "other" and page.command == "none")
            elif not last or time.time() > (last.ended or 0) + CHECK_PAUSE_S:
                self.touch(self._app.screen.check_delivery)
        return page.command == "none"
