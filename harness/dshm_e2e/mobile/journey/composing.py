"""A journey's messages: their drafts and attachments, their sending, and getting an attachment back."""

import base64
from collections import defaultdict

from dshm_e2e.core import Broken, Failed, Mistake
from dshm_e2e.mobile.app.page import Page
from dshm_e2e.mobile.app.phone import Phone
from dshm_e2e.mobile.app.tray import Source
from dshm_e2e.mobile.app.user import DOWNLOADS, SAVE_DOCUMENT
from dshm_e2e.mobile.chat import Chat
from dshm_e2e.mobile.journey.agent import Agent
from dshm_e2e.mobile.journey.coping import Coping
from dshm_e2e.mobile.profile.schema import Views
from dshm_e2e.mobile.task import Task
from dshm_e2e.phone.device import Locator


class Composing:
    def __init__(self, coping: Coping, phone: Phone, agent: Agent, views: Views) -> None:
        self._coping, self._phone, self._agent, self._views = coping, phone, agent, views
        self._device, self._screen = phone.device, phone.device.screen
        self._drafts: dict[str, Task] = {}
        self._attached: defaultdict[str, list[str]] = defaultdict(list)
        self._files: dict[str, bytes] = {}
        self._carriers: dict[str, Task] = {}
        """By a file's name, the message that took it."""

    def type(self, chat: Chat, text: str) -> None:
        self._drafts[chat.id] = task = chat.new_task(text)
        if self._coping.persist(lambda: self._coping.show(chat)):
            self._fill(task)

    def send(self, chat: Chat, text: str | None, *, steer: bool) -> None:
        """What was sent with a warning that the user cleared may yet arrive, so the next try is a new task."""
        if not (text or chat.id in self._drafts):
            raise Mistake("There is no draft to send. Give a text, or call `journey.type` first.")
        tries = [chat.new_task(text) if text else self._drafts.pop(chat.id)]
        cleared = None

        def give() -> None:
            nonlocal cleared
            if cleared not in (None, self._coping.warnings_cleared):
                tries.append(chat.new_task(tries[0].text.rpartition(" (")[0]))
            cleared, task = self._coping.warnings_cleared, tries[-1]
            self._agent.tasks += [task] * (task not in self._agent.tasks)
            self._fill(task)
            self._await_uploads(chat)
            self._coping.expect("Send to be enabled", lambda _: self._screen.is_enabled(self._views.send))
            if is_steering := steer and self._coping.page().can_stop:
                self._screen.long_press(self._views.send)
            self._phone.note_send(task)
            self._coping.press(self._views.steer if is_steering else self._views.send)

        self._coping.command(chat, "the message to reach DSH", give, lambda: tries[-1].state != "absent")
        names, task = self._attached.pop(chat.id, []), tries[-1]
        if task.state != "absent":
            self._carriers |= dict.fromkeys(names, task)
            if (count := len(task.wait_until_in_dsh().attachments)) != len(names):
                raise Failed(f"Wanted DSH to get {names} with the message, but it got {count} attachments")

    def attach(self, chat: Chat, name: str, content: bytes, source: Source) -> None:
        self._files[name], names = content, self._attached[chat.id]
        self._device.files.push(name, content)
        names.append(name)

        def attempt() -> None:
            if self._coping.show(chat):
                if self._screen.count(self._views.remove_attachment) < len(names):
                    picker = self._views.from_photos if source == "photos" else self._views.from_files
                    self._coping.press(self._views.attach, picker)
                    self._device.files.pick(name)
                self._await_uploads(chat)

        self._coping.persist(attempt)

    def remove_attachment(self, chat: Chat) -> None:
        """The first."""
        names = self._attached[chat.id] = self._attached[chat.id][1:]

        def is_gone() -> bool:
            return self._screen.count(self._views.remove_attachment) == len(names)

        self._coping.command(chat, "the attachment to go", lambda: self._coping.press("Remove attachment"), is_gone)

    def view_picture(self, chat: Chat, name: str) -> None:
        def attempt() -> None:
            if self._tap_attachment(chat, name):
                self._coping.expect("the picture", lambda _: self._screen.shows(Locator.description(name)))
                self._coping.press("Close")

        self._coping.persist(attempt)

    def save_file(self, chat: Chat, name: str) -> None:
        path = f"{DOWNLOADS}/{name}"

        def attempt() -> None:
            if not self._tap_attachment(chat, name):
                return
            self._screen.tap(SAVE_DOCUMENT, error=Broken)
            try:
                self._coping.expect("the file to be saved", lambda _: self._screen.shows(self._views.download_saved))
                saved = base64.b64decode(self._device.session.mobile("pullFile", remotePath=path))
            finally:
                self._device.session.shell("rm", "-f", path)
            if saved != self._files[name]:
                raise Failed(f"The app says that it saved {name}, but the {len(saved):,} bytes there are not the file")

        self._device.session.shell("rm", "-f", path)  # The one that was picked.
        self._coping.persist(attempt)

    def _fill(self, task: Task) -> None:
        if task.text != self._coping.page().draft:
            self._screen.fill(self._views.message_input, task.text)

    def _await_uploads(self, chat: Chat) -> None:
        def are_uploaded(_: Page) -> bool:
            self._coping.touch(self._views.retry_upload)
            return self._screen.count(self._coping.named("Uploaded")) >= len(names)

        if names := self._attached[chat.id]:
            self._coping.expect(f"{names} to be uploaded", are_uploaded)

    def _tap_attachment(self, chat: Chat, name: str) -> bool:
        """Its message may never have left the queue."""
        if is_shown := bool(name in self._carriers and self._carriers[name].runs and self._coping.show(chat)):
            self._screen.tap(Locator.prefix(f"{name} ·"))
        return is_shown
