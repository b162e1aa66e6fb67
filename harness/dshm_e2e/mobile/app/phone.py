"""The phone, in the hands of the app's user. What Android does to the app is in `faults`."""

import json
import time
from collections.abc import Collection, Mapping
from typing import Any, Literal
from urllib.parse import urlsplit

from dshm_e2e.core import DEADLINE_S, EventLog, Failed, FaultOwner, Injection, Injector, Stretch, until
from dshm_e2e.core.arguments import checked
from dshm_e2e.core.attachments import attach_screenshot
from dshm_e2e.core.certificates import COMPUTER_NAME
from dshm_e2e.mobile.app import wording
from dshm_e2e.mobile.app.foreground import Foreground
from dshm_e2e.mobile.app.notices import Notice
from dshm_e2e.mobile.app.shade import Shade
from dshm_e2e.mobile.app.tray import Source, Tray
from dshm_e2e.mobile.chat import Chat
from dshm_e2e.mobile.events import Sent, State
from dshm_e2e.mobile.exchanges import Requests
from dshm_e2e.mobile.profile.schema import AppProfile
from dshm_e2e.mobile.stack.handset import Handset
from dshm_e2e.mobile.task import Task
from dshm_e2e.phone.device import Locator, Unsupported


@checked
class Phone(FaultOwner, name="phone"):
    """The fixture `phone`: the phone in the hands of the app's user.

    `phone.shade` is its `Shade`, and `phone.tray` its `Tray`.
    """

    def __init__(
        self,
        log: EventLog,
        faults: Injector,
        handset: Handset,
        foreground: Foreground,
        requests: Requests,
        app: AppProfile,
    ) -> None:
        self.faults, self.device = faults, handset.device
        self._log, self._foreground, self._requests = log, foreground, requests
        self._app, self._views = app, app.views
        self._trusts_test_relay = handset.trusts_test_relay
        self._screen = self.device.screen
        self._opened: Stretch | None = None
        self.shade = Shade(self.device, log, app.notifications)
        self.tray = Tray(self.device, log, app)

    def pair(self, invitation: Mapping[str, Any], *, by_name: bool = False) -> None:
        """Pastes the invitation and accepts it. With `by_name` the app dials a name in place of its address."""
        if "relay" in invitation and not self._trusts_test_relay:
            raise Unsupported("it needs the relay, and this build of the app does not trust the test relay")
        with self._log.step("Pair by pasting the invitation"):
            invitation = self._named(invitation) if by_name else invitation
            self._foreground.launch()
            # Once the button has been used, the field stands in its place.
            self._screen.tap(self._views.paste_manually | self._views.invitation)
            self._screen.fill(self._views.invitation, json.dumps(invitation))
            self._screen.tap(self._views.review)
            self._screen.find(self._views.trust_question)
            self._log.leave(State.REVOKED)
            self._screen.tap(self._views.connect)
            self._screen.find(self._views.chat_list)

    def open_app(self) -> None:
        """Opens the app and goes to the list of chats."""
        with self._log.step("Open the app"):
            self._foreground.launch()
            self._screen.find(self._views.chat_list | self._views.back_to_list)
            if self._foreground.look():
                self._screen.tap(self._views.back_to_list)
                self._screen.find(self._views.chat_list)
            self._foreground.leave()

    def open(self, chat: Chat) -> None:
        """Opens the app if need be, and then this chat."""
        if self._opened and self._opened is self._foreground.stretch and self._opened.subject == chat.id:
            return
        with self._log.step(f"Open “{chat.title}”"):
            self.open_app()
            self._foreground.enter(chat.id)
            self._screen.tap(Locator.text(chat.title))
            self._expect_opened(chat)

    def reopen(self, chat: Chat) -> None:
        """After a fault: opens the chat afresh, and waits until the app follows it on a new connection."""
        with self._log.step(f"Open “{chat.title}” afresh and wait for it to be live"):
            self.open_app()
            first = len(self._requests.all())
            self.open(chat)
            until(
                "the app to stream the chat",
                lambda: self._requests.all()[first:],
                lambda seen: any(exchange.streams(chat.id) for exchange in seen),
            )

    def open_from_shade(self, notice: Notice, chat: Chat) -> None:
        """Taps the notification, and expects it to lead to this chat."""
        with self._log.step(f"Tap {notice!r} and expect “{chat.title}” to open"):
            card = self.shade.card(notice)
            self._foreground.enter(chat.id)
            self.device.shade.tap(card)
            self._expect_opened(chat)

    def draft(self, chat: Chat, text: str) -> Task:
        """Types a prompt and does not send it."""
        self.open(chat)
        task = chat.new_task(text)
        with self._log.step(f"Type “{task.text}”"):
            self._screen.fill(self._views.message_input, task.text)
        return task

    def tap_send(self, task: Task) -> Task:
        """Sends what `draft` typed, and does not wait for it to arrive."""
        with self._log.step("Tap Send"):
            self.note_send(task)
            self._screen.tap(self._views.send)
        return task

    def send(self, chat: Chat, text: str) -> Task:
        """Opens the chat, types the prompt and sends it. It returns once the prompt is in DSH."""
        with self._log.step(f"Send “{text}”"):
            task = self.tap_send(self.draft(chat, text))
            self.expect_sent(task)
        return task

    def steer(self, chat: Chat, text: str) -> Task:
        """Sends into the running turn."""
        task = self.draft(chat, text)
        with self._log.step("Long-press Send and choose Steer"):
            self._screen.find(self._views.stop)
            self._screen.long_press(self._views.send)
            self.note_send(task)
            self._screen.tap(self._views.steer)
            self.expect_sent(task)
        return task

    def expect_sent(self, task: Task) -> None:
        """Waits until the prompt is in DSH and the app knows it."""
        task.wait_until_in_dsh()
        until("the input to be emptied", self._input, lambda texts: task.text not in texts)
        self._screen.wait_until_gone(self._views.pending_command)
        self.screenshot("After sending")

    def expect_draft(self, task: Task) -> None:
        """Waits until the input holds this task's text."""
        with self._log.step(f"Expect “{task.text}” in the input"):
            until(f"“{task.text}” in the input", self._input, lambda texts: task.text in texts)

    def attach(self, chat: Chat, name: str, content: bytes, *, source: Source) -> None:
        """Puts a file on the phone and picks it. Returns once it is uploaded."""
        self.open(chat)
        self.tray.pick({name: content}, source=source)
        self.tray.expect_uploaded()

    def tap_remove(self, task: Task) -> None:
        """Asks for a queued prompt to be deleted, and does not wait."""
        self._tap_in_queue(self._views.remove_from_queue, task, "Remove")

    def remove_from_queue(self, task: Task) -> None:
        """Deletes a queued prompt, and waits until it is gone from DSH and from the screen."""
        self.tap_remove(task)
        task.wait_until("deleted")
        self.expect_no_text(task.text)

    def steer_from_queue(self, task: Task) -> None:
        """Taps Steer now beside a queued prompt."""
        self._tap_in_queue(self._views.steer_now, task, "Steer now")

    def stop(self, task: Task) -> None:
        """Taps Stop, confirms it, and waits until DSH has stopped the turn."""
        with self._log.step("Stop the task"):
            self._screen.tap(self._views.stop)
            self._screen.tap(self._views.confirm_stop)
            task.wait_until("stopped")

    def answer(self, option: str) -> None:
        """Chooses this option of the question on the screen, and sends it."""
        with self._log.step(f"Answer “{option}”"):
            self._screen.tap(Locator.text(option))
            self._screen.tap(self._views.send_answer)

    def tap(self, text: str) -> None:
        """Taps the view with exactly this text or description, once it is there and enabled."""
        text = wording.translate(self._app, text)
        with self._log.step(f"Tap “{text}”"), self._foreground.touching():
            self._screen.tap(Locator.text(text) | Locator.description(text))

    def expect_text(self, text: str) -> None:
        """Waits until some view has this in its text, and scrolls to find it."""
        text = wording.translate(self._app, text)
        with self._log.step(f"Expect “{text}” on the screen"):
            self._screen.find(Locator.containing(text), scroll=True)
            self._foreground.look()
            self.screenshot(text)

    def expect_no_text(self, text: str) -> None:
        """Waits until no view on the screen has this in its text."""
        text = wording.translate(self._app, text)
        with self._log.step(f"Expect “{text}” to be off the screen"):
            self._screen.wait_until_gone(Locator.containing(text))

    def go_home(self) -> None:
        """Presses Home."""
        with self._log.step("Press Home"):
            self.device.app.go_home()
            self._foreground.leave()

    def wait_until_idle(self) -> None:
        """Lets the app end what it is doing. Otherwise a kill can come so soon after a tap that no app could save."""
        with self._log.step("Wait until the app is idle"):
            self.device.app.wait_until_idle()

    def allow_notifications(self) -> None:
        """Gives the app the permission to notify."""
        with self._log.step("Allow the app to notify"):
            self.device.app.allow_notifications()
            # Android does not tell the app, so the excuse goes on until something wakes it.
            for refused in self._log.holding(State.PERMISSION_REFUSED):
                self._log.enter(State.NOT_WOKEN, since=refused.time)
                self._log.end(refused)

    def set_pin(self) -> None:
        """Gives the phone a PIN, for which it then waits after a boot."""
        with self._log.step("Set a PIN"):
            self.device.settings.set_pin()

    def unlock(self) -> None:
        """Enters the PIN."""
        with self._log.step("Enter the PIN"):
            self.device.unlock()
            self._log.leave(State.LOCKED)

    def expect_service(self, *, running: bool) -> None:
        """Waits until the app's service runs in the foreground, or until Android has no record of it."""
        wanted = f"the app's service to be {'running' if running else 'stopped'}"
        with self._log.step(f"Expect {wanted}"):
            until(
                wanted,
                self.device.app.services,
                lambda services: any(s.pid and s.foreground for s in services) if running else not services,
            )

    def expect_cpu_asleep(self) -> None:
        """The app lets the CPU sleep, as it must while it only waits."""
        with self._log.step("Expect the app to hold no wake lock"):
            uid = self.device.internet.uid()
            until("the app to hold no wake lock", lambda: self.device.power.wake_locks(uid), lambda held: not held)

    def expect_on_lock_screen(self, notice: Notice, *, without: Collection[str]) -> None:
        """Inside `asleep`. The lock screen shows this notification's title, and none of those texts."""
        title = self.shade.card(notice).title or ""
        with self._log.step(f"Expect “{title}” on the lock screen"), self.device.power.lit():
            self._screen.find(Locator.text(title))
            self.screenshot("The lock screen")
            if shown := [text for text in self._screen.texts() if any(private in text for private in without)]:
                raise Failed(f"The lock screen shows {shown}")

    def expect_woken_for(self, reason: Literal["service", "broadcast"]) -> None:
        """Android started the app's latest process for this reason, and nobody has opened the app since."""
        with self._log.step(f"Expect Android to have started the app for a {reason}"):
            until(
                f"a running process of the app that Android started for a {reason}",
                lambda: [s.reason for s in self.device.logcat.process_starts()[-1:] if s.pid == self.device.app.pid()],
                lambda reasons: reasons and reasons[0].startswith(reason),
                # Android spaces restarts ten seconds apart, and adds up to thirty when memory is short.
                within_s=90,
            )
            if self.device.app.is_on_screen():
                raise Failed("The app put itself on the screen")

    def failed_requests(self) -> list[str]:
        """Lists the failed requests that the app has logged since the scenario's latest fault."""
        since, failed = self._log.history().of(Injection)[-1].time, self._app.failed_request_log
        lines = self.device.logcat.app_lines()
        return [line.message for line in lines if line.time >= since and failed.search(line.message)]

    def expect_failed_request(self, *, times: int = 1, within_s: float = DEADLINE_S) -> None:
        """Waits until the app has logged this many failed requests since the latest fault."""
        wanted = f"the app to log {times} failed request{'s' * (times > 1)}"
        with self._log.step(f"Expect {wanted}"):
            until(wanted, self.failed_requests, lambda seen: len(seen) >= times, within_s=within_s)

    def screenshot(self, name: str) -> None:
        """Attaches a picture of the screen to the report."""
        attach_screenshot(name, self.device.screen.screenshot())

    def note_send(self, task: Task) -> None:
        """Tells the promises that the next gesture sends it."""
        self._log.leave(State.NOT_WOKEN)
        self._log.add(Sent(time.time(), task.chat_id, task.script.marker))

    def _named(self, invitation: Mapping[str, Any]) -> dict[str, Any]:
        relay = invitation.get("relay")
        address = urlsplit(url := relay["url"] if relay else invitation["baseUrl"]).hostname or ""
        self.device.internet.add_name(COMPUTER_NAME, address)
        url = url.replace(address, COMPUTER_NAME)
        return {**invitation, **({"relay": {**relay, "url": url}} if relay else {"baseUrl": url})}

    def _expect_opened(self, chat: Chat) -> None:
        self._screen.find(self._views.message_input)
        self._screen.find(Locator.text(chat.title))
        self._opened = self._foreground.stretch

    def _input(self) -> list[str]:
        return self._screen.texts(self._views.message_input)

    def _tap_in_queue(self, button: Locator, task: Task, name: str) -> None:
        with self._log.step(f"Tap {name} beside “{task.text}” in the queue"):
            self._screen.find(button | self._views.show_queue)
            if self._screen.shows(self._views.show_queue):
                self._screen.tap(self._views.show_queue)
            self._screen.tap(button.near(Locator.text(task.text)))
