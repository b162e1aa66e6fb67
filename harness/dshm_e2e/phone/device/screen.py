"""Looking at the screen and touching it."""

import time
from collections.abc import Callable
from typing import Protocol, cast

from appium.webdriver.common.appiumby import AppiumBy
from appium.webdriver.webelement import WebElement
from lxml import etree
from selenium.common.exceptions import StaleElementReferenceException

from dshm_e2e.core import DEADLINE_S, Broken, Failed, until
from dshm_e2e.core.arguments import nearest
from dshm_e2e.phone.device.locator import Locator
from dshm_e2e.phone.device.session import Session, explained

KEYCODE_HOME = 3
KEYCODE_BACK = 4
# What is missing is more often on its way than out of sight, and scrolling moves what the user was reading.
SCROLL_AFTER_S = 1.0
SCROLL_SHARE = 0.7


class ScreenWatcher(Protocol):
    def read(self, since: float, source: str) -> None:
        """The screen was so at some moment from `since` to now."""

    def touching(self) -> None:
        """Just before a gesture on a view."""

    def typed(self, text: str) -> None:
        """That gesture has made a field hold this. A dialog that opens just then may keep it from doing so."""


class Screen:
    """A wait ends in `Failed`, since the app did not show something. Pass `error=Broken` for Android's views."""

    def __init__(self, session: Session) -> None:
        self._session = session
        self.watcher: ScreenWatcher | None = None

    def source(self) -> str:
        since = time.time()
        with explained("Reading the screen"):
            source = self._session.driver.page_source
        if self.watcher:
            self.watcher.read(since, source)
        return source

    def screenshot(self) -> bytes:
        """As PNG."""
        with explained("Taking a screenshot"):
            return self._session.driver.get_screenshot_as_png()

    def texts(self, locator: Locator | None = None) -> list[str]:
        """The texts and descriptions on the screen, or those of the matching views, in the order of the layout."""
        views = self._views(locator.xpath if locator else "//*")
        return [value for view in views for name in ("text", "content-desc") if (value := view.get(name))]

    def count(self, locator: Locator) -> int:
        return len(self._views(locator.xpath))

    def shows(self, locator: Locator) -> bool:
        return self.count(locator) > 0

    def is_enabled(self, locator: Locator) -> bool:
        return bool(self._views(_enabled(locator)))

    def is_rotated(self) -> bool:
        return not self._views("/hierarchy[@rotation='0']")

    def find(
        self, locator: Locator, *, scroll: bool = False, within_s: float = DEADLINE_S, error: type[Exception] = Failed
    ) -> None:
        """Waits until it is on the screen."""
        self._until(str(locator), self._seeking(locator, lambda: self.shows(locator), scroll), within_s, error, locator)

    def wait_until_gone(
        self, locator: Locator, *, within_s: float = DEADLINE_S, error: type[Exception] = Failed
    ) -> None:
        self._until(f"{locator} to go", lambda: not self.shows(locator), within_s, error)

    def tap(
        self, locator: Locator, *, index: int = 0, within_s: float = DEADLINE_S, error: type[Exception] = Failed
    ) -> None:
        """Taps once it is there and enabled, scrolling if it is out of sight. `index` chooses among several."""
        self._act("tap", locator, lambda view: view.click(), index, within_s, error)

    def double_tap(self, locator: Locator, *, within_s: float = DEADLINE_S) -> None:
        def tap_twice(view: WebElement) -> None:
            self._session.mobile("doubleClickGesture", elementId=view.id)

        self._act("double-tap", locator, tap_twice, 0, within_s, Failed)

    def long_press(self, locator: Locator, *, within_s: float = DEADLINE_S, error: type[Exception] = Failed) -> None:
        def press(view: WebElement) -> None:
            self._session.mobile("longClickGesture", elementId=view.id)

        self._act("long-press", locator, press, 0, within_s, error)

    def hold(self, locator: Locator, seconds: float) -> None:
        """Keeps a finger on it for this long, and lifts it."""

        def press(view: WebElement) -> None:
            self._session.mobile("longClickGesture", elementId=view.id, duration=round(seconds * 1000))

        self._act("hold", locator, press, 0, DEADLINE_S, Failed)

    def swipe_away(self, locator: Locator, *, within_s: float = DEADLINE_S, error: type[Exception] = Failed) -> None:
        def swipe(view: WebElement) -> None:
            self._session.mobile("swipeGesture", elementId=view.id, direction="right", percent=1.0)

        self._act("swipe", locator, swipe, 0, within_s, error)

    def fill(self, locator: Locator, text: str, *, within_s: float = DEADLINE_S) -> None:
        """Types this text into a field, in place of what it held."""

        def replace(field: WebElement) -> None:
            field.clear()
            note("")
            if text:
                field.send_keys(text)
                note(text)

        def note(held: str) -> None:
            if self.watcher:
                self.watcher.typed(held)

        self._act("type into", locator, replace, 0, within_s, Failed)

    def scroll(self, downwards: bool) -> bool:
        """Whether the page goes on in that direction."""
        pages = self._elements("//*[@scrollable='true']")
        direction = "down" if downwards else "up"
        return bool(pages) and bool(
            self._session.mobile("scrollGesture", elementId=pages[0].id, direction=direction, percent=SCROLL_SHARE)
        )

    def back(self) -> None:
        self._session.mobile("pressKey", keycode=KEYCODE_BACK)

    def home(self) -> None:
        self._session.mobile("pressKey", keycode=KEYCODE_HOME)

    def rotate(self, *, landscape: bool) -> None:
        with explained("Rotating the screen"):
            self._session.driver.orientation = "LANDSCAPE" if landscape else "PORTRAIT"
        self._until("the screen to turn", lambda: self.is_rotated() == landscape, DEADLINE_S, Broken)

    def _act(
        self,
        verb: str,
        locator: Locator,
        action: Callable[[WebElement], object],
        index: int,
        within_s: float,
        error: type[Exception],
    ) -> None:
        def attempt() -> bool:
            views = self._elements(_enabled(locator))
            if not -len(views) <= index < len(views):
                return False
            if self.watcher:
                self.watcher.touching()
            with explained(f"Trying to {verb} {locator}"):
                action(views[index])
            return True

        self._until(f"to {verb} {locator}", self._seeking(locator, attempt, True), within_s, error, locator)

    def _seeking(self, locator: Locator, attempt: Callable[[], bool], scroll: bool) -> Callable[[], bool]:
        """Between attempts, sweeps the page down to its end and back up while nothing matches."""
        patience_ends = time.monotonic() + SCROLL_AFTER_S
        downwards = True

        def seek() -> bool:
            nonlocal downwards
            if attempt():
                return True
            if scroll and time.monotonic() > patience_ends and not self.shows(locator) and not self.scroll(downwards):
                downwards = not downwards
            return False

        return seek

    def _until(
        self,
        wanted: str,
        attempt: Callable[[], bool],
        within_s: float,
        error: type[Exception],
        sought: Locator | None = None,
    ) -> None:
        def look() -> bool:
            try:
                return attempt()
            except Broken as refusal:
                # The view was replaced between being found and being touched, so the touch did not happen.
                if isinstance(refusal.__cause__, StaleElementReferenceException):
                    return False
                raise

        def timed_out(_: str) -> Exception:
            texts, values = self.texts(), sought.values if sought else ()
            close = [] if {*values} & {*texts} else [text for value in values if (text := nearest(value, texts))]
            guess = f". The nearest is {close[0]!r}" if close else ""
            return error(f"Wanted {wanted} within {within_s:g} s, but the screen shows {texts}{guess}")

        until(wanted, look, within_s=within_s, error=timed_out)

    def _elements(self, xpath: str) -> list[WebElement]:
        with explained("Searching the screen"):
            return self._session.driver.find_elements(AppiumBy.XPATH, xpath)

    def _views(self, xpath: str) -> list[etree._Element]:
        return cast(list[etree._Element], etree.fromstring(self.source().encode()).xpath(xpath))


def _enabled(locator: Locator) -> str:
    return f"{locator.xpath}[@enabled='true']"
