"""One scenario's view of the stack: it gathers the history and, at the end, judges it."""

import contextlib
import hashlib

import pytest

from dshm_e2e.core.errors import Failed
from dshm_e2e.core.waiting import until
from dshm_e2e.mobile import promises
from dshm_e2e.mobile.history.exchanges import Exchange
from dshm_e2e.mobile.history.history import History
from dshm_e2e.mobile.history.notes import Notes
from dshm_e2e.mobile.phone_witness import PhoneWitness
from dshm_e2e.mobile.stack import Stack
from dshm_e2e.mobile.telegram.witness import TelegramWitness
from dshm_e2e.phone import pictures

SUPERVISED = ("relay", "plugin", "dsh")


class Rig:
    def __init__(self, stack: Stack) -> None:
        self.stack = stack
        self.notes = Notes()
        self.chat_ids: list[str] = []
        self.phone: PhoneWitness | None = None
        self.telegram: TelegramWitness | None = None
        self._log_offsets = {name: len(service.log()) for name, service in stack.services.items()}
        self._instances: dict[str, str | None] = {}

    def begin(self) -> None:
        self.stack.renew()
        self.notes.secret(self.stack.plugin.config()["relay"]["connectorToken"])
        self.note_instances()

    def note_instances(self) -> None:
        """To be called after the scenario has itself stopped or started a part."""
        for part in SUPERVISED:
            instance = self.stack.services[part].instance()
            if instance and instance != self._instances.get(part):
                self.notes.started(part, instance)
            self._instances[part] = instance

    def note_ended(self, part: str) -> None:
        """The scenario has ended it, and may strike other parts before it is back. The plugin goes with DSH."""
        for gone in ("dsh", "plugin") if part == "dsh" else (part,):
            self._instances.pop(gone, None)

    def note_unasked_exits(self) -> None:
        for part, instance in self._instances.items():
            if instance and instance != self.stack.services[part].instance():
                self.notes.exited_unasked(part)
        self.note_instances()

    def exchanges(self) -> list[Exchange]:
        return self.stack.recorder.exchanges()

    def pairings(self) -> list[Exchange]:
        return [exchange for exchange in self.exchanges() if "deviceToken" in exchange.reply]

    def logs(self) -> dict[str, str]:
        return {name: service.log()[self._log_offsets[name] :] for name, service in self.stack.services.items()}

    def history(self) -> History:
        history = self.notes.so_far()
        # Effects are read before their causes, so that no alert or receipt is seen without what led to it.
        if self.phone:
            self.phone.testify(history)
        history.exchanges = self.exchanges()
        history.journals = {chat_id: self.stack.probe.journal(chat_id) for chat_id in self.chat_ids}
        if self.telegram:
            self.telegram.testify(history)
        return history

    def heal(self) -> None:
        self.note_unasked_exits()
        self.stack.heal()
        self.note_instances()
        if self.phone:
            self.phone.heal()
        if self.telegram:
            self.telegram.heal()

    def wait_for_quiet(self) -> None:
        """Running out of time is no error here: the promises will say what is missing."""
        with contextlib.suppress(Failed):
            until("quiet", lambda: promises.is_quiet(self.history()))

    def full_history(self) -> History:
        """With what is too slow to read on every look."""
        self.note_unasked_exits()
        history = self.history()
        history.logs.update(self.logs())
        if self.phone:
            self.phone.add_logs(history)
        for exchange in history.exchanges:
            tokens = (exchange.token, exchange.reply.get("relayAccess", {}).get("accessToken"))
            history.secrets.update(filter(None, tokens))
        self._add_thumbnails(history)
        return history

    def _add_thumbnails(self, history: History) -> None:
        """Only for images that DSH did not keep byte for byte."""
        uploads = [e for e in history.exchanges if e.is_upload and e.status == 201 and e.sent_type.startswith("image/")]
        uploaded = {f"sha256:{upload.sent_sha256}" for upload in uploads}
        images = [
            self.stack.probe.attachment(prompt.chat_id, part)
            for prompt in history.sent_prompts()
            for part in prompt.attachments
            if part["type"] == "image" and part["attachment"]["attachmentId"] not in uploaded
        ]
        if images:
            for image in (*images, *map(self.stack.recorder.body, uploads)):
                history.thumbnails[hashlib.sha256(image).hexdigest()] = pictures.thumbnail(image, as_shown=True)


RIG = pytest.StashKey[Rig]()
