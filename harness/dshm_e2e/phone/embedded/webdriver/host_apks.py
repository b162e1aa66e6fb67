"""Installing the APKs that a client names by their paths on this computer."""

import re
from dataclasses import replace
from pathlib import Path

from dshm_e2e.phone.embedded.process.installer import Installer
from dshm_e2e.phone.embedded.system.android import Android
from dshm_e2e.phone.embedded.system.installed import InstalledApp
from dshm_e2e.phone.embedded.system.packages import InstallFailed, InstallOptions, Package
from dshm_e2e.phone.embedded.webdriver.errors import WebDriverError


class HostApks:
    def __init__(self, android: Android, installer: Installer, *, allowed: bool) -> None:
        """Not `allowed` where the client may be on another computer."""
        self._android = android
        self._installer = installer
        self._allowed = allowed

    async def read(self, path: str) -> Package:
        if not self._allowed:
            cure = "Push the APK to /data/local/tmp with `mobile: pushFile`, and run `pm install` with `mobile: shell`"
            raise WebDriverError("invalid argument", f"A Grid's phone reads no file of its computer. {cure}")
        if re.match(r"[A-Za-z][\w+.-]*://", path):
            raise WebDriverError("invalid argument", "The embedded phone downloads nothing. Give the APK's path")
        return await self._installer.read(_file(path))

    def install(self, package: Package, options: InstallOptions) -> InstalledApp:
        # adb retries so when Android calls an app too old.
        return self._installer.install(package, replace(options, allow_low_target=True))

    def bring_up_to_date(self, package: Package, options: InstallOptions, *, enforce: bool = False) -> InstalledApp:
        """Unlike the driver it also replaces another build of the same version, so that no test runs stale code."""
        app = self._android.apps.get(package.manifest.package)
        if app and not enforce:
            newer = app.manifest.version_code > package.manifest.version_code
            if newer or app.package.file == package.file:
                return app
        try:
            return self.install(package, options)
        except InstallFailed:
            if app is None or (package.test_only and not options.allow_test):
                raise
        self._android.uninstall(app)
        return self.install(package, options)


def _file(path: str) -> Path:
    file = Path(path).absolute()
    if file.suffix.lower() != ".apk":
        raise WebDriverError("invalid argument", f"'{path}' is not an .apk file, the only kind that this phone takes")
    if not file.is_file():
        raise WebDriverError("invalid argument", f"The application at '{file}' does not exist or is not accessible")
    return file
