"""What Android does to the app, and what it can be asked about it."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import Literal

from dshm_e2e.core.errors import Failed
from dshm_e2e.core.waiting import DEADLINE_S, until
from dshm_e2e.mobile.chat import Chat
from dshm_e2e.mobile.history.events import State
from dshm_e2e.mobile.rig import Rig
from dshm_e2e.phone.device import Device, Network
from dshm_e2e.run.report.evidence import attach_screenshot

WATCH_LIFETIME = timedelta(hours=24)
DAMAGED_RECORD_BYTES = 20
FAILED_REQUEST = re.compile(r"stage=http code=(?!ok\b)")


class PhoneSystem:
    """The half of `Phone` that touches none of the app's screens."""

    def __init__(self, rig: Rig, device: Device) -> None:
        self._rig = rig
        self._notes = rig.notes
        self._open_chat: Chat | None = None
        self.device = device

    def go_home(self) -> None:
        with self._notes.step("Press Home"):
            self.device.app.go_home()
            self._leave_chat()

    def kill_app(self) -> None:
        with self._killing("SIGKILL to the app"):
            self.device.app.kill()

    def force_stop_app(self) -> None:
        with self._killing("The app is force-stopped"):
            self._notes.enter(State.FORCE_STOPPED)
            self.device.app.force_stop()

    def update_app(self) -> None:
        with self._killing("The app is updated"):
            self.device.app.update()

    def damage_record(self, name: Literal["watches", "pairing"]) -> None:
        """Cuts one of the app's stored records short, and kills the app so that it has to read it."""
        with self._killing(f"The app's record “{name}” is damaged"):
            self._notes.enter(State.DAMAGED)
            self.device.app.truncate_file(f"no_backup/{name}", size=DAMAGED_RECORD_BYTES)
            self.device.app.kill()

    def revoke_notifications(self) -> None:
        with self._killing("The app loses the permission to notify"):
            self._notes.enter(State.NOTIFICATIONS_OFF)
            self.device.app.revoke_notifications()

    def allow_notifications(self) -> None:
        with self._notes.step("Allow the app to notify"):
            self.device.app.allow_notifications()
            self._notes.leave(State.NOTIFICATIONS_OFF)

    @contextmanager
    def switched_off(self) -> Iterator[None]:
        """Boots again after the block, and opens nothing."""
        with self._notes.fault("The phone is switched off"), self.device.powered_off():
            self._notes.app_died()
            self._leave_chat()
            yield
            with self._notes.cure("The phone is switched on"):
                pass
        if not self.device.is_reachable:
            self._notes.enter(State.LOCKED)

    def reboot(self) -> None:
        with self.switched_off():
            pass

    def set_pin(self) -> None:
        with self._notes.step("Set a PIN"):
            self.device.settings.set_pin()

    def unlock(self) -> None:
        with self._notes.step("Enter the PIN"):
            self.device.unlock()
            self._notes.leave(State.LOCKED)

    def switch_network(self, network: Network) -> None:
        with self._notes.fault(f"The phone's network becomes {network}"):
            self.device.radios.set_network(network)

    @contextmanager
    def in_airplane_mode(self) -> Iterator[None]:
        with self._notes.fault("Airplane mode is switched on"):
            self.device.radios.set_airplane_mode(True)
        yield
        with self._notes.cure("Airplane mode is switched off"):
            self.device.radios.set_airplane_mode(False)

    def doze(self) -> None:
        with self._notes.fault("The phone enters Doze"):
            self.device.settings.enter_doze()

    def jump_clock(self, by: timedelta) -> None:
        with self._notes.fault(f"The phone's clock jumps ahead by {by}"):
            if by >= WATCH_LIFETIME:
                self._notes.enter(State.EXPIRED)
            self.device.clock.jump(by.total_seconds())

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
                f"a running process of the app that Android started for a {reason}",
                lambda: [s.reason for s in self.device.logcat.process_starts()[-1:] if s.pid == self.device.app.pid()],
                lambda reasons: reasons and reasons[0].startswith(reason),
            )
            if self.device.app.is_on_screen():
                raise Failed("The app put itself on the screen")

    def expect_failed_request(self, *, times: int = 1, within_s: float = DEADLINE_S) -> None:
        """Waits until the app has logged so many failed requests since the scenario's latest fault."""
        since = max(action.time for action in self._notes.so_far().actions if action.kind == "fault")

        def failures() -> list[str]:
            lines = self.device.logcat.app_lines()
            return [line.message for line in lines if line.time >= since and FAILED_REQUEST.match(line.message)]

        wanted = f"the app to log {times} failed request{'s' * (times > 1)}"
        with self._notes.step(f"Expect {wanted}"):
            until(wanted, failures, lambda seen: len(seen) >= times, within_s=within_s)

    def screenshot(self, name: str) -> None:
        attach_screenshot(name, self.device.screen.screenshot())

    @contextmanager
    def _killing(self, fault: str) -> Iterator[None]:
        """The death lies between the two notes, and an alert may be posted between the first of them and it."""
        with self._notes.fault(fault):
            self._notes.app_died()
            yield
            self._notes.app_died()
            self._leave_chat()

    def _leave_chat(self) -> None:
        self._open_chat = None
        self._notes.leave(State.ON_SCREEN)
