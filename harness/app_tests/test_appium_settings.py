"""Appium's helper app, driven with the commands that its npm package and Appium's Android driver send."""

import base64
import json
import re

import pytest

from dshm_e2e.core import toolchain, until
from dshm_e2e.core.processes import Sandbox
from dshm_e2e.phone.device import Session
from dshm_e2e.phone.embedded.launch import PhoneProcess, prepare

PACKAGE = "io.appium.settings"
GRANTED = ("SET_ANIMATION_SCALE", "CHANGE_CONFIGURATION", "ACCESS_FINE_LOCATION")


@pytest.fixture(scope="module")
def session():
    modules = toolchain.npm("appium-settings", f"{PACKAGE}@8.0.10") / "node_modules"
    prepare([apk := modules / PACKAGE / "apks" / "settings_apk-debug.apk"])
    with Sandbox() as sandbox:
        phone = PhoneProcess(sandbox, apks=[apk])
        phone.child.start()
        session = Session(phone.url, {})
        session.shell("pm", "install", "-g", f"/data/app/{PACKAGE}/base.apk")
        for name in GRANTED:
            session.shell("pm", "grant", PACKAGE, f"android.permission.{name}")
        launcher = ("-a", "android.intent.action.MAIN", "-c", "android.intent.category.LAUNCHER", "-f", "0x10200000")
        session.shell("am", "start-activity", "-W", "-n", f"{PACKAGE}/.Settings", *launcher)
        yield session
        assert "FATAL EXCEPTION" not in (log := session.shell("logcat", "-d")), log


def broadcast(session, action, *options):
    printed = session.shell("am", "broadcast", "-a", f"{PACKAGE}.{action}", *options)
    assert "result=-1" in printed, session.shell("logcat", "-d")
    return "".join(re.findall(r'data="([^"]*)"', printed))


def receiver(name):
    return "-n", f"{PACKAGE}/.receivers.{name}"


def services(session):
    return session.shell("dumpsys", "activity", "services", PACKAGE)


def test_its_activity_starts_the_foreground_service_and_leaves(session):
    until("the foreground service", lambda: services(session), lambda dump: "isForeground=true" in dump)
    until("the home screen", lambda: session.shell("dumpsys", "window"), lambda dump: PACKAGE not in dump)


def test_it_reads_the_clipboard(session):
    session.driver.set_clipboard_text("Привет")
    assert base64.b64decode(broadcast(session, "clipboard.get", *receiver("ClipboardReceiver"))).decode() == "Привет"


def test_it_lists_the_locales_and_sets_one(session):
    listed = json.loads(base64.b64decode(broadcast(session, "list_locales", *receiver("LocalesReader"))))["items"]
    assert ("de", "DE") in [(each["language"], each["country"]) for each in listed]
    broadcast(session, "locale", *receiver("LocaleSettingReceiver"), "--es", "lang", "de", "--es", "country", "DE")
    assert session.shell("getprop", "persist.sys.locale").strip() == "de-DE"


def test_the_receivers_that_it_registers_answer_without_being_named(session):
    assert json.loads(base64.b64decode(broadcast(session, "list_locales")))["items"]


def test_the_shell_stops_its_service_and_starts_it_again(session):
    service = f"{PACKAGE}/.ForegroundService"
    assert "Service stopped" in session.shell("am", "stopservice", service)
    assert "isForeground=true" not in services(session)
    session.shell("am", "start-foreground-service", "--user", "0", "-n", service, "-a", "start")
    until("the foreground service", lambda: services(session), lambda dump: "isForeground=true" in dump)
