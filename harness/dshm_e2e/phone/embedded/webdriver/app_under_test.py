"""What a session's start and end do to the phone and to the app that its capabilities name."""

import asyncio
import fnmatch
import time

from dshm_e2e.phone.embedded.screen.display import Display
from dshm_e2e.phone.embedded.system.android import Android
from dshm_e2e.phone.embedded.system.installed import InstalledApp
from dshm_e2e.phone.embedded.system.packages import InstallOptions, Package
from dshm_e2e.phone.embedded.webdriver.capabilities import SessionCapabilities
from dshm_e2e.phone.embedded.webdriver.commands.apps import AppCommands, component
from dshm_e2e.phone.embedded.webdriver.errors import WebDriverError
from dshm_e2e.phone.embedded.webdriver.host_apks import HostApks

LOOK_PAUSE_S = 0.1


class AppUnderTest:
    def __init__(
        self, wanted: SessionCapabilities, android: Android, display: Display, apks: HostApks, apps: AppCommands
    ) -> None:
        self._wanted = wanted
        self._android = android
        self._display = display
        self._apks = apks
        self._apps = apps
        self._options = InstallOptions(allow_test=wanted.allow_test_packages, grant_all=wanted.auto_grant_permissions)
        self.package = wanted.app_package

    async def start(self) -> None:
        wanted = self._wanted
        # Every file is read before anything changes.
        apk = await self._apks.read(wanted.app) if wanted.app else None
        others = [await self._apks.read(path) for path in wanted.other_apps]
        self.package = self.package or (apk.manifest.package if apk else None)
        for name, app in list(self._android.apps.items()):
            if {name, "*"} & set(wanted.uninstall_other_packages):
                self._android.uninstall(app)
        for other in others:
            self._apks.bring_up_to_date(other, self._options)
        self._reset(apk)
        await self._configure()
        if self.package and wanted.auto_launch:
            await self._launch(self._installed())

    def end(self) -> None:
        wanted = self._wanted
        if app := self._android.apps.get(self.package or ""):
            if wanted.full_reset:
                self._android.uninstall(app)
            elif wanted.should_terminate_app if wanted.no_reset else not wanted.dont_stop_app_on_reset:
                app.force_stop("from pid 0")

    def _reset(self, apk: Package | None) -> None:
        wanted, present = self._wanted, self._android.apps.get(self.package or "")
        if not self.package or (wanted.no_reset and (present or not apk)):
            return
        if present and wanted.full_reset:
            self._android.uninstall(present)
        if apk:
            self._apks.bring_up_to_date(apk, self._options, enforce=wanted.enforce_app_install)
        (app := self._installed()).clear_data()
        if wanted.auto_grant_permissions:
            app.permissions.grant_all()

    async def _configure(self) -> None:
        wanted, shared = self._wanted, self._android.shared
        if wanted.clear_device_logs_on_start:
            shared.log.lines.clear()
        if wanted.language and wanted.locale:
            shared.settings.locale = f"{wanted.language}-{wanted.locale.upper()}"
        if wanted.orientation:
            shared.settings.landscape = wanted.orientation == "LANDSCAPE"
        if wanted.language or wanted.orientation:
            await self._display.settle()

    async def _launch(self, app: InstalledApp) -> None:
        wanted = self._wanted
        if wanted.no_reset and app.process.pid and not wanted.force_app_launch:
            return
        activity = wanted.app_activity or (app.manifest.launcher.name if app.manifest.launcher else None)
        if activity is None:
            raise WebDriverError("session not created", f"{app.name} has no launcher activity. Give 'appActivity'")
        await self._apps.start_activity(
            component=component(app.name, activity),
            wait=wanted.app_wait_for_launch,
            stop=wanted.force_app_launch or not wanted.dont_stop_app_on_reset,
            action=wanted.intent_action,
            categories=wanted.intent_category,
            flags=wanted.intent_flags,
            intent=wanted.optional_intent_arguments,
        )
        if wanted.app_wait_activity:
            await self._await_activity(wanted.app_wait_package or [app.name])
        elif wanted.app_wait_for_launch and app.process.pid is None:
            raise WebDriverError("session not created", f"{app.name} died as it started.\n{self._crash()}")

    async def _await_activity(self, packages: list[str]) -> None:
        names = self._wanted.app_wait_activity
        patterns = [name.rpartition("/")[2] for name in names]
        patterns += [f"{package}.{pattern.lstrip('.')}" for package in packages for pattern in patterns]
        deadline = time.monotonic() + self._wanted.app_wait_duration / 1000
        while True:
            package, activity = await self._apps.get_current_package(), await self._apps.get_current_activity()
            full = package + activity if activity.startswith(".") else activity
            if package in packages and any(fnmatch.fnmatchcase(full, pattern) for pattern in patterns):
                return
            if time.monotonic() > deadline:
                problem = f"'{','.join(names)}' never started. The screen shows {package}/{activity}.\n{self._crash()}"
                raise WebDriverError("session not created", problem.strip())
            await asyncio.sleep(LOOK_PAUSE_S)

    def _installed(self) -> InstalledApp:
        if self.package not in self._android.apps:
            problem = f"'{self.package}' is not installed. Give 'app', the path of its APK"
            raise WebDriverError("session not created", problem)
        return self._android.apps[self.package]

    def _crash(self) -> str:
        """The last in the log."""
        lines = [line for line in self._android.shared.log.lines if line.tag == "AndroidRuntime"]
        return "\n".join(line.text for line in lines if line.pid == lines[-1].pid)
