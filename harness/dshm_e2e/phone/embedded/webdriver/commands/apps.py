"""The commands that install, start and stop apps."""

import asyncio
import shlex
from dataclasses import dataclass
from enum import IntEnum
from typing import Annotated, Literal

from pydantic import Field

from dshm_e2e.phone.embedded.screen import system_ui
from dshm_e2e.phone.embedded.screen.display import Display
from dshm_e2e.phone.embedded.system import intents, permissions
from dshm_e2e.phone.embedded.system.android import Android
from dshm_e2e.phone.embedded.system.installed import InstalledApp
from dshm_e2e.phone.embedded.system.packages import InstallOptions
from dshm_e2e.phone.embedded.webdriver.commands.device import DeviceCommands
from dshm_e2e.phone.embedded.webdriver.errors import WebDriverError
from dshm_e2e.phone.embedded.webdriver.host_apks import HostApks

SYSTEM_ACTIVITIES = {
    system_ui.LAUNCHER: ".uioverrides.QuickstepLauncher",
    system_ui.PERMISSION_CONTROLLER: ".permission.ui.GrantPermissionsActivity",
    system_ui.DOCUMENTS_UI: "com.android.documentsui.picker.PickActivity",
    system_ui.PHOTO_PICKER: "com.android.photopicker.MainActivity",
}

type OwnerUser = Literal[0, "0", "current"]
type IntentExtra = Annotated[list[str | int | float | bool], Field(min_length=2, max_length=3)]


class AppState(IntEnum):
    NOT_INSTALLED = 0
    NOT_RUNNING = 1
    IN_BACKGROUND = 3
    IN_FOREGROUND = 4


def component(package: str, activity: str) -> str:
    """The driver lets an activity's name go without its leading dot."""
    if "/" in activity:
        return activity
    return f"{package}/{activity if '.' in activity else f'.{activity}'}"


@dataclass(frozen=True)
class AppCommands:
    android: Android
    display: Display
    apks: HostApks
    device: DeviceCommands
    under_test: str | None = None

    async def install_app(
        self,
        app_path: str,
        check_version: bool = False,
        allow_test_packages: bool = False,
        grant_permissions: bool = False,
        replace: bool = True,
        timeout: int | None = None,
        use_sdcard: Literal[False] = False,
        no_incremental: bool = False,
    ) -> None:
        options = InstallOptions(replace=replace, allow_test=allow_test_packages, grant_all=grant_permissions)
        (self.apks.bring_up_to_date if check_version else self.apks.install)(await self.apks.read(app_path), options)
        await self.display.settle()

    async def remove_app(
        self,
        app_id: str,
        timeout: int | None = None,
        keep_data: Literal[False] = False,
        skip_install_check: bool = False,
    ) -> bool:
        if app := self.android.apps.get(app_id):
            self.android.uninstall(app)
        return app is not None

    async def is_app_installed(self, app_id: str, user: OwnerUser = 0) -> bool:
        return app_id in self.android.apps

    async def list_apps(self, user: OwnerUser = 0) -> dict[str, object]:
        apps = self.android.apps.items()
        return {name: {"packageName": name, "versionCode": app.manifest.version_code} for name, app in apps}

    async def clear_app(self, app_id: str) -> None:
        self._installed(app_id).clear_data()

    async def query_app_state(self, app_id: str) -> AppState:
        if (app := self.android.apps.get(app_id)) is None:
            return AppState.NOT_INSTALLED
        if app.process.pid is None:
            return AppState.NOT_RUNNING
        return AppState.IN_FOREGROUND if app is self.android.front else AppState.IN_BACKGROUND

    async def activate_app(self, app_id: str) -> None:
        if app_id not in self.android.apps or self.android.locked:
            raise WebDriverError(
                "unknown error", f"Cannot activate '{app_id}'. Is it installed, and the phone unlocked?"
            )
        self.android.apps[app_id].open()
        await self.display.settle()

    async def terminate_app(self, app_id: str, timeout: int | None = None) -> bool:
        if (app := self.android.apps.get(app_id)) and app.process.pid:
            app.force_stop("from pid 0")
            return True
        return False

    async def background_app(self, seconds: Annotated[float, Field(allow_inf_nan=False)] = -1) -> None:
        """With negative seconds the app stays away."""
        app = self.android.front
        self.android.go_home()
        await self.display.settle()
        if seconds >= 0:
            await asyncio.sleep(seconds)
            if app:
                await self.activate_app(app.name)

    async def get_current_package(self) -> str:
        if window := system_ui.window(self.android):
            return window.package
        return self.android.front.name if self.android.front else ""

    async def get_current_activity(self) -> str:
        """The shade is no activity, so it hides none."""
        top = self.android.shared.tasks.top
        beneath = top.target.short.partition("/")[2] if top else SYSTEM_ACTIVITIES[system_ui.LAUNCHER]
        return SYSTEM_ACTIVITIES.get(await self.get_current_package(), beneath)

    async def start_activity(
        self,
        intent: str = "",
        component: str | None = None,
        action: str | None = None,
        package: str | None = None,
        uri: str | None = None,
        mime_type: str | None = None,
        categories: str | list[str] | None = None,
        extras: list[IntentExtra] | None = None,
        flags: str | int | None = None,
        wait: bool = False,
        stop: bool = False,
        user: OwnerUser = 0,
    ) -> str:
        named = {"-n": component, "-a": action, "-p": package, "-d": uri, "-t": mime_type, "-f": flags}
        words = [switch for switch, on in (("-W", wait), ("-S", stop)) if on]
        words += [word for option, value in named.items() if value for word in (option, str(value))]
        for category in [categories] if isinstance(categories, str) else categories or []:
            words += ["-c", category]
        for kind, *rest in extras or []:
            words += [f"--e{kind}", *(str(each).lower() if isinstance(each, bool) else str(each) for each in rest)]
        # A bare component or URI has to come last, and the name of a nested class has a `$`.
        return await self.device.shell("am", ["start-activity", shlex.join(words), intent])

    async def deep_link(self, url: str, package: str | None = None, wait_for_launch: bool = True) -> None:
        await self.start_activity(action=intents.VIEW, uri=url, package=package, wait=wait_for_launch)

    async def change_permissions(
        self,
        permissions: str | list[str],
        app_package: str | None = None,
        action: Literal["grant", "revoke"] = "grant",
        target: Literal["pm"] = "pm",
    ) -> None:
        app = self._installed(app_package or self.under_test)
        names = [permissions] if isinstance(permissions, str) else permissions
        for name in _changeable(app) if names == ["all"] else names:
            await self.device.shell("pm", [action, app.name, shlex.quote(name)])

    async def get_permissions(
        self, type: Literal["requested", "granted", "denied"] = "requested", app_package: str | None = None
    ) -> list[str]:
        app = self._installed(app_package or self.under_test)
        requested = sorted(app.manifest.permissions)
        return [
            name for name in requested if type in ("requested", "granted" if app.permissions.held(name) else "denied")
        ]

    def _installed(self, name: str | None) -> InstalledApp:
        if name not in self.android.apps:
            raise WebDriverError("unknown error", f"'{name}' is not installed")
        return self.android.apps[name]


def _changeable(app: InstalledApp) -> list[str]:
    return sorted(app.manifest.permissions & permissions.ASKED_FOR.keys())
