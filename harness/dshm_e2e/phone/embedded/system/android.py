"""The system as a whole: power, the lock, the package, and what each of them does to the services under it."""

import shutil
import uuid
from asyncio import AbstractEventLoop
from pathlib import Path

from dshm_e2e.phone.embedded.system import intents, permissions
from dshm_e2e.phone.embedded.system.activities import TaskRecord
from dshm_e2e.phone.embedded.system.app import AppProcess, ProcessFactory, ProcessHandle
from dshm_e2e.phone.embedded.system.clock import SystemClock
from dshm_e2e.phone.embedded.system.intents import Intent, PendingIntent
from dshm_e2e.phone.embedded.system.limits import BackgroundLimits, StartReason
from dshm_e2e.phone.embedded.system.logcat import LogBuffer
from dshm_e2e.phone.embedded.system.manifest import UID, Manifest
from dshm_e2e.phone.embedded.system.notifications import Flag, NotificationManager, Slot
from dshm_e2e.phone.embedded.system.permissions import Permissions
from dshm_e2e.phone.embedded.system.radios import ConnectivityService
from dshm_e2e.phone.embedded.system.services import ActiveServices
from dshm_e2e.phone.embedded.system.settings import SettingsProvider
from dshm_e2e.phone.embedded.system.storage import SharedStorage


class Android:
    """It starts as a phone that is on, with the app just installed."""

    def __init__(
        self, manifest: Manifest, code: list[Path], state: Path, loop: AbstractEventLoop, fork: ProcessFactory
    ) -> None:
        self.manifest = manifest
        self._code = code
        self._fork = fork
        self.data = state / "data"
        self.clock = SystemClock(loop)
        self.log = LogBuffer(self.clock)
        self.settings = SettingsProvider()
        self.radios = ConnectivityService()
        self.storage = SharedStorage(state / "sdcard", self.clock.epoch_ms)
        self.keys: dict[str, object] = {}
        """The Keystore's, by alias. A deleted one is None."""
        self.permissions = Permissions(manifest)
        self.limits = BackgroundLimits(self.clock)
        self.app = AppProcess(manifest.package, self.log, self._start_process, self._process_died)
        self.shade = NotificationManager(manifest.package, self.permissions, self.clock, self.log)
        self.services = ActiveServices(manifest, self.app, self.shade, self.limits, self.clock)
        self.task = TaskRecord(manifest, self.app, self.limits)
        self.boot_id = str(uuid.uuid4())
        self.on = True
        self.locked = False
        self.dozing = False
        self.stopped = True
        """From a force-stop until the user opens the app, no broadcast reaches it."""
        self._published: dict[str, dict[str, object]] = {}
        self._empty_data()

    @property
    def in_foreground(self) -> bool:
        return self.limits.visible or self.services.any_foreground

    def power_off(self) -> None:
        self._end_everything("shutdown")
        self.shade.power_off()
        self.log.lines.clear()
        self.on = self.dozing = False

    def power_on(self) -> None:
        if self.on:
            return
        self.on, self.boot_id = True, str(uuid.uuid4())
        self.clock.boot()
        self.radios.boot()
        self.locked = self.settings.pin is not None
        if not self.locked:
            self._complete_boot()

    def unlock(self, pin: str) -> bool:
        if self.locked and pin == self.settings.pin:
            self.locked = False
            self._complete_boot()
        return not self.locked

    def open_app(self) -> None:
        self.stopped = self.shade.open = False
        self.task.launch()

    def force_stop(self, reason: str) -> None:
        self._remove_from_memory(reason)
        self.stopped = True

    def clear_data(self) -> None:
        self.force_stop("clear data")
        self._empty_data()
        self.keys.clear()
        self.permissions.reset()
        self.shade.channels.clear()
        self.settings.app_locale = None

    def update_app(self) -> None:
        self._remove_from_memory("installPackageLI")
        self._broadcast(Intent(action=intents.MY_PACKAGE_REPLACED), StartReason.UPDATE)

    def revoke(self, permission: str) -> None:
        held = self.permissions.held(permission)
        self.permissions.revoke(permission)
        if not self.shade.enabled:
            self.shade.remove_all()
        if held:
            self.app.kill("permissions revoked")

    def tap_notification(self, slot: Slot) -> None:
        notification = self.shade.showing[slot].notification
        if notification.on_tap is None:
            return
        self.shade.open = False
        if notification.flags & Flag.AUTO_CANCEL:
            self.shade.cancel(slot)
        self._send(notification.on_tap)

    def dismiss_notification(self, slot: Slot) -> None:
        """Since Android 14 a user can swipe away an ongoing one too. Its service goes on."""
        notification = self.shade.showing[slot].notification
        self.shade.remove(slot)
        if notification.on_dismiss:
            self._send(notification.on_dismiss)

    def publish(self) -> None:
        """Tells the process what has changed around it. Called after anything that may have changed something."""
        for call, arguments in self._environment().items():
            if self._published.get(call) != arguments:
                self._published[call] = arguments
                self.app.send(call, **arguments)

    def _environment(self) -> dict[str, dict[str, object]]:
        default = self.radios.default
        network: dict[str, object] = {
            "default": default and {"id": default.id, "transport": default.transport},
            "powered": [network.id for network in self.radios.networks],
            "blocked": self.dozing and not self.in_foreground,
            "permitted": self.permissions.held(permissions.INTERNET),
        }
        return {
            "network": network,
            "clock": {"offset_ms": self.clock.offset_ms},
            "configure": self.settings.configuration,
        }

    def _start_process(self) -> ProcessHandle:
        process = self._fork()
        self._published = self._environment()
        for call, arguments in self._published.items():
            process.send(call, **arguments)
        process.send(
            "bind",
            application=self.manifest.application,
            code=self._code,
            data_directory=self.data,
            since_boot_ms=int(self.clock.since_boot_s() * 1000),
        )
        return process

    def _process_died(self, crashed: bool) -> None:
        self.services.process_died(crashed=crashed)
        self.task.process_died()

    def _complete_boot(self) -> None:
        if self.permissions.held(permissions.RECEIVE_BOOT_COMPLETED):
            self._broadcast(Intent(action=intents.BOOT_COMPLETED), StartReason.BOOT)

    def _broadcast(self, intent: Intent, reason: StartReason) -> None:
        if self.stopped:
            return
        for name, receiver in self.manifest.receivers.items():
            if name == intent.component or (intent.component is None and intent.action in receiver.actions):
                self.limits.allow_briefly(reason)
                self.app.running("broadcast", name).send("receive", receiver=name, intent=intent)

    def _send(self, pending: PendingIntent) -> None:
        intent = self.shade.pending_intents.current(pending).intent
        if pending.kind == "activity":
            self.task.start(intent.model_copy(update={"flags": intent.flags | intents.NEW_TASK}))
        elif pending.kind == "broadcast":
            self._broadcast(intent, StartReason.NOTIFICATION)
        else:
            self.limits.allow_briefly(StartReason.NOTIFICATION)
            self.services.start(intent, foreground=pending.kind == "foreground_service")

    def _remove_from_memory(self, reason: str) -> None:
        self.app.note(f"Force stopping {self.manifest.package} appid={UID} user=0: {reason}")
        self._end_everything(f"stop {self.manifest.package} due to {reason}")
        self.shade.remove_all()
        self.shade.pending_intents.clear()

    def _end_everything(self, reason: str) -> None:
        self.services.forget_all()
        self.task.forget_all()
        self.app.kill(reason)
        self.limits.reset()
        self.storage.revoke_all()

    def _empty_data(self) -> None:
        shutil.rmtree(self.data, ignore_errors=True)
        self.data.mkdir(parents=True)
