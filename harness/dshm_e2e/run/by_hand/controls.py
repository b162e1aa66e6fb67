"""What a person does to the phone by looking at its picture."""

import io
import re
from collections.abc import Iterator
from contextlib import contextmanager

from lxml import etree
from PIL import Image

from dshm_e2e.core import EventLog, Failed
from dshm_e2e.mobile.app.foreground import Foreground
from dshm_e2e.mobile.app.phone import Phone
from dshm_e2e.phone.device import Locator

PICTURE_PX = 780
# The person has seen the view, so there is nothing to wait for, and no reason to scroll in search of it.
PATIENCE_S = 0.5
_FIELD = "contains(@class, 'EditText')"
# The rows of a list take its taps without being clickable themselves.
_TOUCHABLE = (
    "(@clickable='true' or @long-clickable='true' or contains(../@class, 'ListView'))"
    " and not(contains(@class, 'ListView'))"
)


class ManualControls:
    """For a scenario's phone, which a person may pick up between its steps."""

    def __init__(self, log: EventLog, phone: Phone, foreground: Foreground) -> None:
        self.phone, self.device = phone, phone.device
        self._log, self._screen, self._foreground = log, phone.device.screen, foreground

    @property
    def webdriver_url(self) -> str:
        return str(self.device.session.driver.command_executor.client_config.remote_server_addr)

    def picture(self) -> bytes:
        """The screen as a JPEG whose longer side has `PICTURE_PX` pixels."""
        with self._screenshot() as image:
            size = round(image.width * PICTURE_PX / max(image.size)), round(image.height * PICTURE_PX / max(image.size))
            image.convert("RGB").resize(size).save(jpeg := io.BytesIO(), "JPEG", quality=90)
        return jpeg.getvalue()

    def touch(self, x: int, y: int, *, long: bool) -> None:
        """The view at this point of the picture."""
        with self._gesture("long press" if long else "tap"):
            with self._screenshot() as image:
                scale = max(image.size) / PICTURE_PX
            view = view_at(self._screen.source(), x * scale, y * scale)
            (self._screen.long_press if long else self._screen.tap)(view, within_s=PATIENCE_S)

    def type(self, text: str) -> None:
        """Into the field that was tapped last, or else the first."""
        with self._gesture("type"):
            focused = Locator("the focused field", f"{_FIELD} and @focused='true'")
            field = focused if self._screen.shows(focused) else Locator("a text field", _FIELD)
            self._screen.fill(field, text, within_s=PATIENCE_S)

    def open_app(self) -> None:
        with self._gesture("open the app"):
            self._foreground.launch()

    def go_back(self) -> None:
        with self._gesture("Back"):
            self._screen.back()

    def scroll(self, *, downwards: bool) -> None:
        with self._gesture("scroll"):
            self._screen.scroll(downwards)

    def pull_down_shade(self) -> None:
        with self._gesture("pull down the shade"):
            self.device.session.mobile("openNotifications")

    def take_back(self) -> None:
        """The phone has one session, which any other WebDriver client may have replaced with its own."""
        if self.device.is_reachable:
            self.device.session.drop_if_dead()

    def _screenshot(self) -> Image.Image:
        return Image.open(io.BytesIO(self._screen.screenshot()))

    @contextmanager
    def _gesture(self, gesture: str) -> Iterator[None]:
        """Afterwards the scenario's steps cannot know which chat is open."""
        with self._log.step(f"By hand: {gesture}"), self._foreground.touching():
            self._foreground.leave()
            yield


def view_at(source: str, x: float, y: float) -> Locator:
    """The topmost that takes touches. Views are drawn in the order of the page source."""
    views = etree.fromstring(source.encode()).xpath(f"//*[{_TOUCHABLE}]")
    for view in reversed(views):
        left, top, right, bottom = map(int, re.findall(r"-?\d+", view.get("bounds")))
        if left <= x < right and top <= y < bottom:
            if view.get("enabled") != "true":
                raise Failed("That is disabled.")
            below = f"descendant::*[@bounds='{view.get('bounds')}' and {_TOUCHABLE}]"
            return Locator("the view there", f"@bounds='{view.get('bounds')}' and {_TOUCHABLE} and not({below})")
    raise Failed("There is nothing to tap there.")
