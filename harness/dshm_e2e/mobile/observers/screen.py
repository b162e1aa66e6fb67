"""Every screen that a step read, and every gesture. It reads none itself, so it costs no call to the phone."""

import time
from collections.abc import Iterator
from dataclasses import field, replace

from dshm_e2e.core import Event, Given, History, Line, Observer
from dshm_e2e.mobile.app import page
from dshm_e2e.mobile.app.page import Page
from dshm_e2e.mobile.dsh.chat_state import clipped
from dshm_e2e.mobile.events import Unobserved
from dshm_e2e.mobile.profile.schema import Profile
from dshm_e2e.phone.device import Device


class Shown(Event):
    """From the first reading that found this page to the last in a row."""

    page: Page
    until: float
    news: bool = field(default=True, repr=False)
    """Whether its summary differs from that of the page before."""

    def lines(self) -> Iterator[Line]:
        if self.news:
            yield Line(self.time, "screen", str(self.page))


class Touched(Event):
    typed: str | None = field(default=None, repr=False)


class ScreenObserver(Observer):
    device: Given[Device]
    profile: Given[Profile]
    screens: Given[list[tuple[float, str]]]

    def __post_init__(self) -> None:
        self._shown: list[Shown] = []
        self._touches: list[Touched] = []
        self._source = ""
        self.device.screen.watcher = self if self.profile.has("app.screen") else None

    def read(self, since: float, source: str) -> None:
        last = self._shown[-1].page if self._shown else None
        now = last if last and source == self._source else page.read(source, self.profile.app)
        if source != self._source:
            self.screens.append((since, source))
        self._source = source
        if now == last:
            self._shown[-1] = replace(self._shown[-1], until=since)
        else:
            self._shown.append(Shown(since, now, since, str(now) != str(last)))

    def touching(self) -> None:
        self._touches.append(Touched(time.time()))

    def typed(self, text: str) -> None:
        self._touches[-1] = replace(self._touches[-1], typed=clipped(text))

    def events(self, seen: History) -> Iterator[Event]:
        yield from (*self._shown, *self._touches)
        if not self.profile.has("app.screen"):
            yield Unobserved(seen.began, "screen", "the profile lacks app.screen")
