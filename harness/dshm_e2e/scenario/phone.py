"""The phone, in the hands of the app's user."""

import json
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any, Literal

from dshm_e2e.device import Device, Locator, Network, Unsupported
from dshm_e2e.errors import Failed
from dshm_e2e.history.events import State
from dshm_e2e.report.evidence import attach_screenshot
from dshm_e2e.scenario import views
from dshm_e2e.scenario.chat import Chat
from dshm_e2e.scenario.rig import Rig
from dshm_e2e.scenario.shade import Shade
from dshm_e2e.scenario.task import Task
from dshm_e2e.waiting import until

UPLOAD_DEADLINE_S = 130.0


class Phone:
    def __init__(self, rig: Rig, device: Device, *, trusts_test_relay: bool = True) -> None:
        self._rig = rig
        self._trusts_test_relay = trusts_test_relay
        self._notes = rig.notes
        self._screen = device.screen
        self._open_chat: Chat | None = None
        self.device = device
        self.shade = Shade(device, rig.notes)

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

    def open(self, chat: Chat) -> None:
        if self._open_chat is chat:
            return
        with self._notes.step(f"Open “{chat.title}”"):
            self._leave_chat()
            # The app may come back on the chat that it last showed.
            self._notes.enter(State.ON_SCREEN)
            self.device.app.launch()
            self._screen.find(views.CHAT_LIST | views.BACK_TO_LIST)
            if self._screen.shows(views.BACK_TO_LIST):
                self._screen.tap(views.BACK_TO_LIST)
                self._screen.find(views.CHAT_LIST)
            self._leave_chat()
            self._notes.enter(State.ON_SCREEN, chat.id)
            self._screen.tap(Locator.text(chat.title))
            self._screen.find(views.MESSAGE_INPUT)
            self._open_chat = chat

    def go_home(self) -> None:
        with self._notes.step("Press Home"):
            self.device.app.go_home()
            self._leave_chat()

    def send(self, chat: Chat, text: str) -> Task:
        """Returns once the prompt is in DSH."""
        self.open(chat)
        task = chat.new_task(text)
        with self._notes.step(f"Send “{task.text}”"):
            self._screen.fill(views.MESSAGE_INPUT, task.text)
            self._notes.sent(chat.id, task.script.marker)
            self._screen.tap(views.SEND)
            task.wait_until_in_dsh()
            until("the input to be emptied", lambda: task.text not in self._screen.texts(views.MESSAGE_INPUT))
            self.screenshot("After sending")
        return task

    def attach(self, chat: Chat, name: str, content: bytes, *, source: Literal["photos", "files"]) -> None:
        """Puts a file on the phone and picks it. Returns once the plugin has taken its upload."""
        self.open(chat)
        with self._notes.step(f"Attach {name} ({len(content):,} bytes) from {source}"):
            self.device.files.push(name, content)
            before = self._finished_uploads()
            self._screen.tap(views.ATTACH)
            self._screen.tap(views.FROM_PHOTOS if source == "photos" else views.FROM_FILES)
            self.device.files.pick(name)
            until(f"{name} to be uploaded", lambda: self._has_uploaded(name, before), within_s=UPLOAD_DEADLINE_S)

    def remove_from_queue(self, task: Task) -> None:
        with self._notes.step(f"Remove “{task.text}” from the queue"):
            self._screen.find(views.REMOVE_FROM_QUEUE | views.SHOW_QUEUE)
            if self._screen.shows(views.SHOW_QUEUE):
                self._screen.tap(views.SHOW_QUEUE)
            self._screen.tap(views.REMOVE_FROM_QUEUE.near(Locator.text(task.text)))
            task.wait_until("deleted")
            self._screen.wait_until_gone(Locator.text(task.text))

    def kill_app(self) -> None:
        with self._notes.fault("SIGKILL to the app"):
            self._notes.app_died()
            self.device.app.kill()
            self._leave_chat()

    @contextmanager
    def switched_off(self) -> Iterator[None]:
        """Boots again after the block, and opens nothing."""
        with self._notes.fault("The phone is switched off"), self.device.powered_off():
            self._notes.app_died()
            self._leave_chat()
            yield
            self._notes.happened("The phone is switched on")

    def switch_network(self, network: Network) -> None:
        with self._notes.fault(f"The phone's network becomes {network}"):
            self.device.radios.set_network(network)

    def expect_service(self, *, running: bool) -> None:
        """Running means in a live process and in the foreground. Stopped means that Android has no record of it."""
        wanted = f"the app's service to be {'running' if running else 'stopped'}"
        with self._notes.step(f"Expect {wanted}"):
            until(
                wanted,
                self.device.app.services,
                lambda services: any(s.pid and s.foreground for s in services) if running else not services,
            )

    def expect_woken_for(self, reason: Literal["service", "broadcast"]) -> None:
        """Android started the app's latest process for this reason, and nobody has opened the app since."""
        with self._notes.step(f"Expect Android to have started the app for a {reason}"):
            until(
                f"the app's latest process to have been started for a {reason}",
                lambda: [start.reason for start in self.device.logcat.process_starts()],
                lambda reasons: reasons[-1].startswith(reason),
            )
            if self.device.app.is_on_screen():
                raise Failed("The app put itself on the screen")

    def screenshot(self, name: str) -> None:
        attach_screenshot(name, self._screen.screenshot())

    def _leave_chat(self) -> None:
        self._open_chat = None
        self._notes.leave(State.ON_SCREEN)

    def _finished_uploads(self) -> int:
        return sum(exchange.is_upload and exchange.status == 201 for exchange in self._rig.exchanges())

    def _has_uploaded(self, name: str, before: int) -> bool:
        if self._screen.shows(views.UPLOAD_FAILED):
            raise Failed(f"The app could not upload {name}. The screen says {self._screen.texts()}")
        return self._finished_uploads() > before
