"""What Android does to the app. The device proves each of these as it strikes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal

from dshm_e2e.core import EventLog, Fault, Given
from dshm_e2e.mobile.chaos_steps import ChaosStep, Effect
from dshm_e2e.mobile.events import State
from dshm_e2e.mobile.profile.schema import Profile
from dshm_e2e.phone.device import Device

DAMAGED_RECORD_BYTES = 20


@contextmanager
def killing(log: EventLog) -> Iterator[None]:
    with log.during(State.KILLED):
        yield
    log.leave(State.ON_SCREEN)


class KillApp(Fault):
    """Sends SIGKILL to the app, as Android does when memory runs short."""

    log: Given[EventLog]
    device: Given[Device]

    call = "phone.kill_app"
    text = "SIGKILL to the app"
    chaos = (ChaosStep("kill-app", 6, Effect.KILLS_APP),)

    def strike(self) -> None:
        with killing(self.log):
            self.device.app.kill()


class ForceStopApp(Fault):
    """Force-stops the app. Nothing of it runs until the user opens it."""

    log: Given[EventLog]
    device: Given[Device]

    call = "phone.force_stop_app"
    text = "The app is force-stopped"
    chaos = (ChaosStep("force-stop", 1, Effect.FORCE_STOPS_APP),)

    def strike(self) -> None:
        with killing(self.log):
            self.log.enter(State.FORCE_STOPPED)
            self.device.app.force_stop()


class UpdateApp(Fault):
    """Installs the app over itself."""

    log: Given[EventLog]
    device: Given[Device]

    call = "phone.update_app"
    text = "The app is updated"
    chaos = (ChaosStep("update-app", 1, Effect.ENDS_APP),)

    def strike(self) -> None:
        with killing(self.log):
            self.device.app.update()
        self.log.leave(State.NOT_WOKEN)


class DamageRecord(Fault):
    """Cuts the app's record `"watches"` or `"pairing"` short, and kills the app so that it has to read it."""

    log: Given[EventLog]
    device: Given[Device]
    profile: Given[Profile]
    name: Literal["watches", "pairing"]

    call = "phone.damage_record"
    text = "The app's record “{name}” is damaged"
    chaos = (
        ChaosStep("damage-watches", 1, Effect.SURPRISES | Effect.KILLS_APP, {"name": "watches"}),
        ChaosStep(
            "damage-pairing",
            1,
            Effect.SURPRISES | Effect.KILLS_APP | Effect.NEEDS_CALM,
            {"name": "pairing"},
            mended_by=("wanderer.pair_again",),
        ),
    )

    def strike(self) -> None:
        path = self.profile.require(f"app.records.{self.name}").app.records.values[self.name]
        with killing(self.log), self.log.during(State.DAMAGED):
            self.device.app.truncate_file(path, size=DAMAGED_RECORD_BYTES)
            self.device.app.kill()


class RevokeNotifications(Fault):
    """Takes away the permission to notify, which kills the app. `allow_notifications()` gives it back."""

    log: Given[EventLog]
    device: Given[Device]

    call = "phone.revoke_notifications"
    text = "The app loses the permission to notify"
    chaos = (
        ChaosStep(
            "refuse-notifications",
            1,
            Effect.SURPRISES | Effect.KILLS_APP,
            mended_by=("phone.go_home", "phone.allow_notifications", "wanderer.return_to_app"),
        ),
    )

    def strike(self) -> None:
        with killing(self.log):
            self.device.app.revoke_notifications()
            self.log.enter(State.PERMISSION_REFUSED)
