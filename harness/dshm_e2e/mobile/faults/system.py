"""Faults of the whole phone: its power, screen, radios and clock. The device proves each of these as it strikes."""

import time
from contextlib import ExitStack
from datetime import timedelta

from dshm_e2e.core import EventLog, Fault, Given, Missed, until
from dshm_e2e.mobile.app.foreground import Foreground
from dshm_e2e.mobile.chaos_steps import ChaosStep, Effect
from dshm_e2e.mobile.events import ClockJumped, State
from dshm_e2e.mobile.stack.handset import Handset
from dshm_e2e.phone.device import Device, Network


class SwitchOff(Fault):
    """Switches the phone off. It boots afterwards and opens nothing. After `set_pin()` it waits for `unlock()`."""

    log: Given[EventLog]
    device: Given[Device]

    call, brief_call, lasts = "phone.switched_off", "phone.reboot", "block"
    text = "The phone is switched off"
    chaos = (ChaosStep("switch-off", 2, Effect.SWITCHES_OFF),)

    def strike(self) -> None:
        with ExitStack() as off:
            off.enter_context(self.log.during(State.KILLED))
            off.enter_context(self.device.powered_off())
            self._off = off.pop_all()
        self.log.leave(State.ON_SCREEN, State.NOT_WOKEN, State.LOCKED)

    def heal(self) -> None:
        self._off.close()
        if not self.device.is_reachable:
            self.log.enter(State.LOCKED)


class SwitchNetwork(Fault):
    """Makes `"wifi"`, `"cellular"` or `"none"` the phone's network."""

    log: Given[EventLog]
    device: Given[Device]
    network: Network

    call = "phone.switch_network"
    text = "The phone's network becomes {network}"
    chaos = (ChaosStep("handover", 3, Effect.SETS_RADIOS, {"network": "cellular"}, alternate={"network": "wifi"}),)

    def strike(self) -> None:
        self.log.leave(State.NO_NETWORK)
        with self.log.during(State.RADIOS_CHANGING):
            self.device.radios.set_network(self.network)
        if self.network == "none":
            self.log.enter(State.NO_NETWORK)

    def heal(self) -> None:
        if self.log.holding(State.NO_NETWORK) and self.device.is_reachable:
            self.log.leave(State.NO_NETWORK)
            self.device.radios.reset()


class AirplaneMode(Fault):
    """Switches airplane mode on."""

    log: Given[EventLog]
    device: Given[Device]

    call, lasts = "phone.in_airplane_mode", "block"
    text = "The phone is in airplane mode"
    chaos = (ChaosStep("airplane", 2, Effect.SETS_RADIOS | Effect.CUTS_OFF),)

    def strike(self) -> None:
        with self.log.during(State.RADIOS_CHANGING):
            self.device.radios.set_airplane_mode(True)
        self._stretch = self.log.enter(State.CUT_OFF)

    def heal(self) -> None:
        self.log.end(self._stretch)
        self.device.radios.set_airplane_mode(False)


class Asleep(Fault):
    """Switches the screen off behind a PIN, so that the CPU suspends. The lock screen hides what is private."""

    device: Given[Device]
    handset: Given[Handset]
    foreground: Given[Foreground]

    call, lasts = "phone.asleep", "block"
    text = "The phone's screen is off and locked"
    chaos = (ChaosStep("pocket", 3, Effect.LOCKS_SCREEN),)

    def strike(self) -> None:
        self._suspends = self.device.power.suspends() if self.handset.embedded else None
        self._locked = ExitStack()
        self._locked.enter_context(self.device.power.locked())
        self.foreground.leave()

    def prove(self) -> None:
        power, before, uid = self.device.power, self._suspends, self.device.internet.uid()
        if power.is_awake() or not power.is_locked():
            raise Missed("the phone did not stay asleep and locked")
        # Adb keeps any other phone's CPU awake. An app may keep this one's, at its user's cost.
        if before is not None:
            until("the CPU to suspend", lambda: power.suspends() > before or power.wake_locks(uid), error=Missed)

    def heal(self) -> None:
        with self.foreground.touching():
            self._locked.close()


class Doze(Fault):
    """Puts the phone into Doze."""

    device: Given[Device]

    call, lasts = "phone.doze", "scenario"
    text = "The phone enters Doze"
    chaos = (ChaosStep("doze", 1, Effect.SURPRISES),)

    def strike(self) -> None:
        self.device.settings.enter_doze()

    def heal(self) -> None:
        if self.device.is_reachable:
            self.device.settings.leave_doze()


class JumpClock(Fault):
    """Moves the phone's clock ahead by a `timedelta`."""

    log: Given[EventLog]
    device: Given[Device]
    by: timedelta

    call = "phone.jump_clock"
    text = "The phone's clock jumps ahead by {by}"
    # An upload lives for ten minutes.
    chaos = (ChaosStep("clock-jump", 1, Effect.SURPRISES, {"by": timedelta(minutes=11)}),)

    def strike(self) -> None:
        self.log.add(ClockJumped(time.time(), self.by.total_seconds()))
        self.device.clock.jump(self.by.total_seconds())
