"""Android's rules, on a virtual clock and with processes that only take notes."""

import contextlib
import itertools
from dataclasses import dataclass, field
from types import SimpleNamespace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dshm_e2e.phone.embedded.system import manifest, permissions
from dshm_e2e.phone.embedded.system.android import Android
from dshm_e2e.phone.embedded.system.exceptions import JavaException
from dshm_e2e.phone.embedded.system.intents import Intent
from dshm_e2e.phone.embedded.system.notifications import AppNotification, NotificationChannel
from dshm_e2e.phone.embedded.system.services import FOREGROUND_DEADLINE_S, START_NOT_STICKY, START_STICKY

MANIFEST = """<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="a.b">
<uses-sdk android:targetSdkVersion="36"/>
<uses-permission android:name="android.permission.POST_NOTIFICATIONS"/>
<uses-permission android:name="android.permission.RECEIVE_BOOT_COMPLETED"/>
<uses-permission android:name="android.permission.FOREGROUND_SERVICE"/>
<uses-permission android:name="android.permission.FOREGROUND_SERVICE_SPECIAL_USE"/>
<application>
<activity android:name=".Main"><intent-filter>
  <action android:name="android.intent.action.MAIN"/><category android:name="android.intent.category.LAUNCHER"/>
</intent-filter></activity>
<service android:name=".Work" android:foregroundServiceType="specialUse"/>
<receiver android:name=".Wake"><intent-filter><action android:name="{action}"/></intent-filter></receiver>
</application></manifest>"""
BOOT = "android.intent.action.BOOT_COMPLETED"
WORK = Intent(component="a.b.Work")


@dataclass
class Timers:
    now: float = 0
    due: list = field(default_factory=list)

    def time(self):
        return self.now

    def call_later(self, delay, callback):
        timer = SimpleNamespace(at=self.now + delay, callback=callback)
        timer.cancel = lambda: self.due.remove(timer) if timer in self.due else None
        self.due.append(timer)
        return timer

    def advance(self, seconds):
        end = self.now + seconds
        while ready := [timer for timer in self.due if timer.at <= end]:
            timer = min(ready, key=lambda timer: timer.at)
            timer.cancel()
            self.now = timer.at
            timer.callback()
        self.now = end


@dataclass
class ProcessHandle:
    pid: int
    calls: list = field(default_factory=list)
    dead: bool = False

    def send(self, call, /, **arguments):
        assert not self.dead
        self.calls.append(call)

    def kill(self):
        self.dead = True


class Phone(Android):
    def __init__(self, state, action=BOOT):
        self.timers, pids = Timers(), itertools.count(100)
        declared = manifest.parse(MANIFEST.format(action=action))
        super().__init__(declared, [], state, self.timers, lambda: ProcessHandle(next(pids)))
        self.permissions.grant(permissions.POST_NOTIFICATIONS)
        self.shade.create_channel(NotificationChannel(id="c", name="C", importance=3))
        self.open_app()

    def run_service(self, mode=START_STICKY, foreground=True):
        self.services.start(WORK, foreground=True)
        self.serve(mode, foreground)

    def serve(self, mode=START_STICKY, foreground=True):
        """Plays `onStartCommand`."""
        record = self.services.records["a.b.Work"]
        if foreground:
            self.services.start_foreground(record.token, AppNotification(id=1, channel="c"), -1)
        self.services.started(record.token, record.last_start_id, mode)

    def seconds_until_restart(self):
        self.app.kill()
        waited = 0
        while not self.app.process:
            self.timers.advance(1)
            waited += 1
        self.serve()
        return waited


@pytest.fixture
def phone(tmp_path):
    return Phone(tmp_path)


def test_a_sticky_service_returns_later_each_time_until_it_has_run_for_a_minute(phone):
    phone.run_service()
    assert [phone.seconds_until_restart() for _ in range(4)] == [1, 4, 16, 64]
    phone.timers.advance(61)
    assert phone.seconds_until_restart() == 1


def test_a_service_that_is_not_sticky_stays_dead(phone):
    phone.run_service(START_NOT_STICKY)
    phone.app.kill()
    phone.timers.advance(3600)
    assert (phone.app.process, phone.services.records, phone.shade.showing) == (None, {}, {})


def test_a_service_that_never_goes_foreground_is_thrown_at(phone):
    phone.run_service(foreground=False)
    phone.timers.advance(FOREGROUND_DEADLINE_S - 1)
    assert "throw" not in phone.app.process.calls
    phone.timers.advance(1)
    assert "throw" in phone.app.process.calls


def test_an_app_in_the_background_may_not_start_a_foreground_service(phone):
    phone.task.move_to_back()
    phone.timers.advance(6)
    with pytest.raises(JavaException):
        phone.services.start(WORK, foreground=True)


@pytest.mark.parametrize(("action", "woken"), [(BOOT, True), ("android.intent.action.MY_PACKAGE_REPLACED", False)])
def test_only_a_declared_receiver_is_woken_at_boot(tmp_path, action, woken):
    phone = Phone(tmp_path, action)
    phone.run_service()
    phone.power_off()
    phone.power_on()
    phone.timers.advance(3600)
    assert (phone.app.process is not None, phone.services.records) == (woken, {})


def test_boot_waits_for_the_right_pin(phone):
    phone.settings.pin = "1234"
    phone.power_off()
    phone.power_on()
    assert (phone.unlock("0000"), phone.app.process) == (False, None)
    assert phone.unlock("1234")
    assert "receive" in phone.app.process.calls


MOVES = {
    "open": lambda phone: phone.open_app(),
    "home": lambda phone: phone.task.move_to_back(),
    "serve": lambda phone: phone.app.process and phone.run_service(),
    "kill": lambda phone: phone.app.kill(),
    "force-stop": lambda phone: phone.force_stop("test"),
    "update": lambda phone: phone.update_app(),
    "reboot": lambda phone: (phone.power_off(), phone.power_on()),
    "wait": lambda phone: phone.timers.advance(20),
}


@settings(derandomize=True, max_examples=150, deadline=None)
@given(st.lists(st.sampled_from(sorted(MOVES)), max_size=25))
def test_no_card_outlives_its_process_and_nothing_wakes_a_force_stopped_app(tmp_path_factory, moves):
    phone, stopped = Phone(tmp_path_factory.getbasetemp() / "phone"), False
    for move in moves:
        with contextlib.suppress(JavaException):
            MOVES[move](phone)
        stopped = move == "force-stop" or (stopped and move != "open")
        assert bool(phone.shade.showing) == phone.services.any_foreground
        assert phone.app.process or not phone.services.any_foreground
        assert not (stopped and (phone.app.process or phone.services.records))
