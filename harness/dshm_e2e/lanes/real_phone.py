"""A phone that runs an APK: the emulator lane's, or any other that `--appium` names."""

import os
import shutil
import zipfile
from collections.abc import Callable, Iterable, Mapping
from pathlib import Path
from urllib.parse import urlsplit

from dshm_e2e import patching
from dshm_e2e.android import build, candidate
from dshm_e2e.device import Console, Device, emulator
from dshm_e2e.device.adb import AdbConsole
from dshm_e2e.errors import Broken
from dshm_e2e.lanes.handset import Handset
from dshm_e2e.options import Options

LOOPBACK = "127.0.0.1"


def obstacles(options: Options) -> list[str]:
    found = []
    if options.apk and not zipfile.is_zipfile(options.apk):
        found.append(f"--apk names {options.apk}, which is not an APK. `make apk` builds one.")
    if not options.appium and options.lane != "emulator":
        if options.apk:
            found.append("The embedded phone runs no APK. Add --lane emulator, or --appium URL.")
        if options.capability:
            found.append("The embedded phone takes no --capability. Add --lane emulator, or --appium URL.")
    if options.appium and options.lane == "emulator":
        found.append("--appium takes the place of the lane's emulator. Use it with --lane compose or --lane local.")
    if options.appium and _is_cabled(options) and not shutil.which("adb"):
        found.append("A phone on a cable reaches the services through adb. Put Android's platform tools on the PATH.")
    return found


def dialled_host(options: Options) -> str:
    """The name by which the phone reaches this computer's loopback, where the services listen."""
    return emulator.HOST_ADDRESS if options.appium and not _is_cabled(options) else LOOPBACK


def apk(options: Options) -> Path:
    return options.apk or build.apk(patching.tree(options.patch).android)


def connect(
    options: Options,
    appium_url: str,
    capabilities: Mapping[str, object],
    console: Console | None,
    log: Callable[[], str] = str,
) -> Handset:
    """Installs the app under test on a phone that has booted."""
    app = candidate.examine(apk(options))
    device = Device(appium_url, {**capabilities, **options.capabilities()}, console, app.package)
    device.app.install(app.path)
    model = device.session.shell("getprop", "ro.product.model").strip()
    facts = {"Phone": f"{model}, API {device.session.api_level()}, through Appium", "App": str(app)}
    return Handset(device, facts, log, trusts_test_relay=app.trusts_test_relay)


def connect_other(options: Options, dialled_urls: Iterable[str]) -> Handset:
    """The phone behind `--appium`."""
    assert options.appium
    serial = _serial(options)
    if serial and int(os.environ.get("PYTEST_XDIST_WORKER_COUNT", "1")) > 1:
        raise Broken(f"Workers cannot share the phone {serial}. Leave out -n.")
    console = AdbConsole.attached(serial) if serial and shutil.which("adb") else None
    handset = connect(options, options.appium, {}, console)
    if console and _is_cabled(options):
        console.lend_ports(port for url in dialled_urls if (port := urlsplit(url).port))
        handset.device.radios.bypassed = True
    return handset


def _serial(options: Options) -> str | None:
    serial = options.capabilities().get("appium:udid")
    return str(serial) if serial else None


def _is_cabled(options: Options) -> bool:
    serial = _serial(options)
    return serial is not None and not serial.startswith("emulator-")
