"""What the user of a walk does once the app has lost its computer, or the computer has revoked it."""

from collections.abc import Callable
from dataclasses import dataclass

from dshm_e2e.core import EventLog, Failed, History
from dshm_e2e.mobile.app.foreground import Foreground
from dshm_e2e.mobile.app.inspection import Inspection
from dshm_e2e.mobile.app.page import Page
from dshm_e2e.mobile.events import State
from dshm_e2e.mobile.journey.connection import PAIRING_ERROR
from dshm_e2e.mobile.journey.coping import Coping
from dshm_e2e.mobile.profile.schema import Views
from dshm_e2e.mobile.promises.no_lost_alert import no_lost_alert
from dshm_e2e.phone.device.screen import Screen


@dataclass(frozen=True)
class PairingAgain:
    log: EventLog
    history: Callable[[], History]
    screen: Screen
    foreground: Foreground
    inspection: Inspection
    coping: Coping
    views: Views
    pair: Callable[[], None]
    count_refused_writes: Callable[[], int]

    def __call__(self) -> None:
        self.screen.rotate(landscape=False)
        self.coping.wait("the list of chats, or the screen for pairing", self._towards_the_start)
        self.foreground.leave()
        # Removing the connection would excuse those that are missing.
        self.coping.wait("every alert that is due", lambda _: not no_lost_alert.judge(self.history()).breached)
        with self.log.during(State.UNPAIRED):
            if not self.screen.shows(self.views.pairing_screen):
                for words in ("Settings", "Remove connection", "Remove"):
                    self.screen.tap(self.coping.named(words))
                self.screen.find(self.views.pairing_screen)
        self._pair_despite_a_full_disk()

    def _pair_despite_a_full_disk(self) -> None:
        """An earlier trap may still wait for a write. The user tries again only if it struck and the app says so."""
        refused = self.count_refused_writes()
        try:
            self.pair()
        except Failed:
            if self.count_refused_writes() == refused or not self.screen.shows(PAIRING_ERROR):
                raise
            self.pair()

    def _towards_the_start(self, page: Page) -> bool:
        if page.kind == "list" or self.screen.shows(self.views.pairing_screen):
            return True
        if page.kind == "away":
            self.foreground.launch(leave_picker=True)
        else:
            self.inspection.press_back()
        return False
