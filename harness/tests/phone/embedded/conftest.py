"""Android's rules, on a virtual clock and with processes that only take notes."""

import itertools
import re
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest

from dshm_e2e.phone.embedded.system import clock, manifest
from dshm_e2e.phone.embedded.system.android import Android
from dshm_e2e.phone.embedded.system.calls import SystemCalls
from dshm_e2e.phone.embedded.system.intents import Intent
from dshm_e2e.phone.embedded.system.notifications import AppNotification, NotificationChannel
from dshm_e2e.phone.embedded.system.packages import InstallOptions, Package
from dshm_e2e.phone.embedded.system.services import START_STICKY

MANIFEST = """<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="a.b">
<uses-sdk android:targetSdkVersion="36"/>
<uses-permission android:name="android.permission.POST_NOTIFICATIONS"/>
<uses-permission android:name="android.permission.RECEIVE_BOOT_COMPLETED"/>
<uses-permission android:name="android.permission.FOREGROUND_SERVICE"/>
<uses-permission android:name="android.permission.FOREGROUND_SERVICE_SPECIAL_USE"/>
<uses-permission android:name="android.permission.ACCESS_NETWORK_STATE"/>
<uses-permission android:name="android.permission.SCHEDULE_EXACT_ALARM"/>
<application>
<activity android:name=".Main"><intent-filter>
  <action android:name="android.intent.action.MAIN"/><category android:name="android.intent.category.LAUNCHER"/>
</intent-filter></activity>
<service android:name=".Work" android:foregroundServiceType="0x40000000"/>
<service android:name=".Job" android:permission="android.permission.BIND_JOB_SERVICE"/>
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

    def call_later(self, delay, callback, *arguments):
        timer = SimpleNamespace(at=self.now + delay, callback=partial(callback, *arguments))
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
    seen: int = 0
    arguments: list = field(default_factory=list)

    def send(self, call, /, **arguments):
        assert not self.dead
        self.calls.append(call)
        self.arguments.append(arguments)

    def sent(self, name):
        """The arguments of each such command."""
        return [arguments for call, arguments in zip(self.calls, self.arguments, strict=True) if call == name]

    async def ask(self, call, /, **arguments):
        self.send(call)

    def take(self, *names):
        """The commands of these names since the last look."""
        fresh, self.seen = list(zip(self.calls, self.arguments, strict=True))[self.seen :], len(self.calls)
        return [SimpleNamespace(call=call, **arguments) for call, arguments in fresh if call in names]

    def kill(self):
        self.dead = True


def package(text=MANIFEST, /, signer="ours", **fields):
    """An APK as the phone has read it."""
    declared = manifest.parse(ElementTree.fromstring(text.replace("{action}", BOOT)))
    return Package(Path("base.apk"), replace(declared, **fields), frozenset({signer}), ())


class ScriptedAndroid(Android):
    """It has one app, which is open."""

    package = staticmethod(package)

    def __init__(self, state, action=BOOT):
        self.timers, pids = Timers(), itertools.count(100)
        super().__init__(state, self.timers, lambda _: ProcessHandle(next(pids)))
        self.app = self.install(package(MANIFEST.format(action=action)), InstallOptions(grant_all=True))
        self.app.notifications.create_channel(NotificationChannel(id="c", name="C", importance=3))
        self.app.open()

    def call(self, name, /, **arguments):
        """As the app's process would."""
        return SystemCalls(self, self.app).answer(name, arguments)

    def add(self, name, components, target_sdk=36):
        """Installs an app that declares these, written without the prefix of Android's attributes."""
        declared = f'<uses-sdk targetSdkVersion="{target_sdk}"/><application>{components}</application>'
        opening = MANIFEST.splitlines()[0].replace("a.b", name)
        text = opening + re.sub(r" (\w+)=", r" android:\1=", declared) + "</manifest>"
        app = self.install(package(text), InstallOptions())
        app.call = lambda call, /, **arguments: SystemCalls(self, app).answer(call, arguments)
        return app

    def run_service(self, mode=START_STICKY, foreground=True):
        self.app.services.start(WORK, foreground=True)
        self.serve(mode, foreground)

    def serve(self, mode=START_STICKY, foreground=True):
        """Plays `onStartCommand`."""
        record = self.app.services.records["a.b.Work"]
        if foreground:
            self.app.services.start_foreground(record.token, AppNotification(id=1, channel="c"), -1)
        self.app.services.started(record.token, record.last_start_id, mode)

    def seconds_until_restart(self):
        self.app.process.kill()
        waited = 0
        while not self.app.process.pid:
            self.timers.advance(1)
            waited += 1
        self.serve()
        return waited


@pytest.fixture(scope="session")
def new_android():
    return ScriptedAndroid


@pytest.fixture
def dated(android, monkeypatch):
    """Its date, too, moves only with the virtual clock."""
    monkeypatch.setattr(
        clock, "time", SimpleNamespace(time_ns=lambda: round(android.timers.now * 1000) * 10**6 + 10**18)
    )
    return android


@pytest.fixture
def android(tmp_path):
    return ScriptedAndroid(tmp_path)
