"""Puts a session together from its capabilities."""

import uuid
from dataclasses import dataclass, replace
from typing import Any

from dshm_e2e.phone.embedded.process.installer import Installer
from dshm_e2e.phone.embedded.screen.display import Display
from dshm_e2e.phone.embedded.system.android import Android
from dshm_e2e.phone.embedded.webdriver.app_under_test import AppUnderTest
from dshm_e2e.phone.embedded.webdriver.capabilities import FACTS, SessionCapabilities
from dshm_e2e.phone.embedded.webdriver.commands.apps import AppCommands
from dshm_e2e.phone.embedded.webdriver.commands.device import BAR_PX, DPI, DeviceCommands
from dshm_e2e.phone.embedded.webdriver.finding.finder import ElementFinder
from dshm_e2e.phone.embedded.webdriver.host_apks import HostApks
from dshm_e2e.phone.embedded.webdriver.log_reader import LogReader
from dshm_e2e.phone.embedded.webdriver.mobile import MobileCommands
from dshm_e2e.phone.embedded.webdriver.session import WebDriverSession
from dshm_e2e.phone.embedded.webdriver.settings import DriverSettings


@dataclass(frozen=True)
class OpenSession:
    id: str
    boot_id: str
    routes: WebDriverSession
    app: AppUnderTest


async def open_session(
    offered: dict[str, Any], android: Android, display: Display, installer: Installer, apks: HostApks
) -> OpenSession:
    wanted, settings, log = SessionCapabilities.read(offered), DriverSettings(), LogReader(android.shared.log)
    settings.change(wanted.settings)
    device = DeviceCommands(android, display, installer)
    apps = AppCommands(android, display, apks, device)
    await (app := AppUnderTest(wanted, android, display, apks, apps)).start()

    finder = ElementFinder(display, settings, app.package)
    finder.implicit_wait_ms = wanted.timeouts.get("implicit") or 0
    width, height = android.shared.settings.size_px
    facts = {**FACTS, "deviceScreenSize": f"{width}x{height}", "deviceScreenDensity": DPI, "statBarHeight": BAR_PX}
    # A client that got `webSocketUrl` back would try to speak BiDi.
    granted = {name: value for name, value in offered.items() if name != "webSocketUrl"} | facts
    granted |= {"appPackage": app.package} if app.package else {}
    commands = MobileCommands(display, replace(apps, under_test=app.package), device)
    routes = WebDriverSession(android, display, commands, settings, finder, log, granted)
    return OpenSession(str(uuid.uuid4()), android.boot_id, routes, app)
