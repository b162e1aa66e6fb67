"""The phone, in the hands of the app's user."""

import json
from collections.abc import Mapping
from typing import Any

from dshm_e2e.core.waiting import until
from dshm_e2e.mobile import views
from dshm_e2e.mobile.chat import Chat
from dshm_e2e.mobile.history.events import State
from dshm_e2e.mobile.notices import Notice
from dshm_e2e.mobile.phone_system import PhoneSystem
from dshm_e2e.mobile.rig import Rig
from dshm_e2e.mobile.shade import Shade
from dshm_e2e.mobile.task import Task
from dshm_e2e.mobile.tray import Source, Tray
from dshm_e2e.phone.device import Device, Locator, Unsupported


class Phone(PhoneSystem):
    def __init__(self, rig: Rig, device: Device, *, trusts_test_relay: bool = True) -> None:
        super().__init__(rig, device)
        self._trusts_test_relay = trusts_test_relay
        self._screen = device.screen
        self.shade = Shade(device, rig.notes)
        self.tray = Tray(device, rig.notes)

    def pair(self, invitation: Mapping[str, Any]) -> None:
        if "relay" in invitation and not self._trusts_test_relay:
            raise Unsupported("it needs the relay, and this build of the app does not trust the test relay")
        with self._notes.step("Pair by pasting the invitation"):
            self.device.app.launch()
            self._screen.tap(views.PASTE_MANUALLY)
            self._screen.fill(views.INVITATION, json.dumps(invitation))
            self._screen.tap(views.REVIEW)
            self._screen.find(views.TRUST_QUESTION)
            self._screen.tap(views.CONNECT)
            self._screen.find(views.CHAT_LIST)

    def open_app(self) -> None:
        """Ends on the chat list."""
        with self._notes.step("Open the app"):
            self._leave_chat()
            # The app may come back on the chat that it last showed.
            self._notes.enter(State.ON_SCREEN)
            self._notes.leave(State.FORCE_STOPPED)
            self.device.app.launch()
            self._screen.find(views.CHAT_LIST | views.BACK_TO_LIST)
            if self._screen.shows(views.BACK_TO_LIST):
                self._screen.tap(views.BACK_TO_LIST)
                self._screen.find(views.CHAT_LIST)
            self._leave_chat()

    def open(self, chat: Chat) -> None:
        if self._open_chat is chat:
            return
        with self._notes.step(f"Open “{chat.title}”"):
            self.open_app()
            self._notes.enter(State.ON_SCREEN, chat.id)
            self._screen.tap(Locator.text(chat.title))
            self._expect_opened(chat)

    def reopen(self, chat: Chat) -> None:
        """After a fault: opens the chat afresh, and waits until the app follows it on a new connection."""
        with self._notes.step(f"Open “{chat.title}” afresh and wait for it to be live"):
            self.open_app()
            first = len(self._rig.exchanges())
            self.open(chat)
            until(
                "the app to stream the chat",
                lambda: self._rig.exchanges()[first:],
                lambda seen: any(e.path.endswith(f"/{chat.id}/events") and e.status == 200 for e in seen),
            )

    def open_from_shade(self, notice: Notice, chat: Chat) -> None:
        """Taps the notification, and expects it to lead to this chat."""
        with self._notes.step(f"Tap {notice!r} and expect “{chat.title}” to open"):
            self._leave_chat()
            self._notes.enter(State.ON_SCREEN, chat.id)
            self.device.shade.tap(self.shade.card(notice))
            self._expect_opened(chat)

    def draft(self, chat: Chat, text: str) -> Task:
        """Types a prompt and does not send it."""
        self.open(chat)
        task = chat.new_task(text)
        with self._notes.step(f"Type “{task.text}”"):
            self._screen.fill(views.MESSAGE_INPUT, task.text)
        return task

    def tap_send(self, task: Task) -> Task:
        """Sends what `draft` typed, and does not wait for it to arrive."""
        with self._notes.step("Tap Send"):
            self._notes.sent(task.chat_id, task.script.marker)
            self._screen.tap(views.SEND)
        return task

    def send(self, chat: Chat, text: str) -> Task:
        """Returns once the prompt is in DSH."""
        with self._notes.step(f"Send “{text}”"):
            task = self.tap_send(self.draft(chat, text))
            self.expect_sent(task)
        return task

    def steer(self, chat: Chat, text: str) -> Task:
        """Sends into the running turn."""
        task = self.draft(chat, text)
        with self._notes.step("Long-press Send and choose Steer"):
            self._screen.find(views.STOP)
            self._screen.long_press(views.SEND)
            self._notes.sent(chat.id, task.script.marker)
            self._screen.tap(views.STEER)
            self.expect_sent(task)
        return task

    def expect_sent(self, task: Task) -> None:
        """The prompt is in DSH, and the app knows it."""
        task.wait_until_in_dsh()
        until("the input to be emptied", self._input, lambda texts: task.text not in texts)
        self._screen.wait_until_gone(views.PENDING_COMMAND)
        self.screenshot("After sending")

    def expect_draft(self, task: Task) -> None:
        with self._notes.step(f"Expect “{task.text}” in the input"):
            until(f"“{task.text}” in the input", self._input, lambda texts: task.text in texts)

    def attach(self, chat: Chat, name: str, content: bytes, *, source: Source) -> None:
        """Puts a file on the phone and picks it. Returns once it is uploaded."""
        self.open(chat)
        self.tray.pick({name: content}, source=source)
        self.tray.expect_uploaded()

    def tap_remove(self, task: Task) -> None:
        """Asks for a queued prompt to be deleted, and does not wait."""
        self._tap_in_queue(views.REMOVE_FROM_QUEUE, task, "Remove")

    def remove_from_queue(self, task: Task) -> None:
        self.tap_remove(task)
        task.wait_until("deleted")
        self.expect_no_text(task.text)

    def steer_from_queue(self, task: Task) -> None:
        self._tap_in_queue(views.STEER_NOW, task, "Steer now")

    def stop(self, task: Task) -> None:
        with self._notes.step("Stop the task"):
            self._screen.tap(views.STOP)
            self._screen.tap(views.CONFIRM_STOP)
            task.wait_until("stopped")

    def answer(self, option: str) -> None:
        """The question on the screen."""
        with self._notes.step(f"Answer “{option}”"):
            self._screen.tap(Locator.text(option))
            self._screen.tap(views.SEND_ANSWER)

    def tap(self, text: str) -> None:
        with self._notes.step(f"Tap “{text}”"):
            self._screen.tap(Locator.text(text) | Locator.description(text))

    def expect_text(self, text: str) -> None:
        """Some view on the screen has this in its text."""
        with self._notes.step(f"Expect “{text}” on the screen"):
            self._screen.find(Locator.containing(text), scroll=True)
            self.screenshot(text)

    def expect_no_text(self, text: str) -> None:
        with self._notes.step(f"Expect “{text}” to be off the screen"):
            self._screen.wait_until_gone(Locator.containing(text))

    def _expect_opened(self, chat: Chat) -> None:
        self._screen.find(views.MESSAGE_INPUT)
        self._screen.find(Locator.text(chat.title))
        self._open_chat = chat

    def _input(self) -> list[str]:
        return self._screen.texts(views.MESSAGE_INPUT)

    def _tap_in_queue(self, button: Locator, task: Task, name: str) -> None:
        with self._notes.step(f"Tap {name} beside “{task.text}” in the queue"):
            self._screen.find(button | views.SHOW_QUEUE)
            if self._screen.shows(views.SHOW_QUEUE):
                self._screen.tap(views.SHOW_QUEUE)
            self._screen.tap(button.near(Locator.text(task.text)))
