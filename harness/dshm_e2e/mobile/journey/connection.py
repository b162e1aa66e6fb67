"""A journey's pairing, and the settings that belong to it."""

import json
from collections.abc import Callable
from typing import Any

from dshm_e2e.core import EventLog
from dshm_e2e.mobile.app.foreground import Foreground
from dshm_e2e.mobile.app.page import Page
from dshm_e2e.mobile.events import State
from dshm_e2e.mobile.journey import controls
from dshm_e2e.mobile.journey.coping import Coping, Hindered
from dshm_e2e.mobile.profile.schema import Views
from dshm_e2e.phone.device import Device, Locator

PAIRING_ERROR = Locator.id("pairing_error")


class Pairing:
    def __init__(
        self,
        log: EventLog,
        coping: Coping,
        device: Device,
        foreground: Foreground,
        invite: Callable[[], dict[str, Any]],
        views: Views,
    ) -> None:
        self._log, self._coping, self._foreground, self._invite, self._views = log, coping, foreground, invite, views
        self._device, self._screen = device, device.screen
        self._files = 0

    def pair(self, *, by_file: bool) -> None:
        """After a try that failed the owner makes a new invitation, since the old one may be used up."""
        views = self._views

        def is_over(page: Page) -> bool:
            if self._screen.shows(PAIRING_ERROR):
                raise Hindered(f"it said {self._screen.texts(PAIRING_ERROR)}")
            return page.kind == "list"

        def attempt() -> None:
            self._foreground.launch()
            self._screen.find(views.chat_list | views.connect | views.pairing_screen)
            if self._screen.shows(views.pairing_screen):
                self._offer(json.dumps(self._invite()), by_file)
            self._coping.wait("to tap Connect", lambda page: page.kind == "list" or self._coping.touch(views.connect))
            self._coping.wait("the list of chats, or word why not", is_over)

        self._coping.persist(attempt)

    def remove(self) -> None:
        def attempt() -> None:
            self._foreground.launch()
            if not self._screen.shows(self._views.pairing_screen):
                self._coping.show(None)
                self._coping.press("Settings", "Remove connection", "Remove")
                self._await("the connection to be removed", self._views.pairing_screen)

        with self._log.during(State.UNPAIRED):
            self._coping.persist(attempt)

    def switch_notifications(self, *, on: bool) -> None:
        """The user then opens the settings afresh, to see that it has held."""
        switch = self._views.notification_switch
        is_set = controls.checked(switch, on=on)

        def is_as_wanted() -> bool:
            self._coping.show(None)
            self._coping.press("Settings")
            self._await("the settings", switch)
            return self._screen.shows(is_set)

        def attempt() -> None:
            if not is_as_wanted():
                self._coping.press(switch)
                self._await("the switch to move", is_set)
                self._coping.press(self._views.back_to_list)
                if not is_as_wanted():
                    raise Hindered("the switch had moved back")
            self._coping.press(self._views.back_to_list)

        if not on:
            self._log.enter(State.SWITCHED_OFF)
        self._coping.persist(attempt)
        if on:
            self._log.leave(State.SWITCHED_OFF)

    def _offer(self, invitation: str, by_file: bool) -> None:
        if by_file:
            self._files += 1
            self._device.files.push(name := f"invitation-{self._files}.json", invitation.encode())
            self._screen.tap(self._views.open_invitation)
            self._device.files.pick(name)
        else:
            self._coping.touch(self._views.paste_manually)
            self._screen.fill(self._views.invitation, invitation)
            self._screen.tap(self._views.review)

    def _await(self, wanted: str, view: Locator) -> None:
        self._coping.expect(wanted, lambda _: self._screen.shows(view))
