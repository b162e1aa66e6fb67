"""The only way by which code gets onto the phone."""

import asyncio
from collections.abc import Callable
from pathlib import Path

from dshm_e2e.phone.embedded.process import package_reader
from dshm_e2e.phone.embedded.system.android import Android
from dshm_e2e.phone.embedded.system.installed import InstalledApp
from dshm_e2e.phone.embedded.system.packages import InstallOptions, Package


class Installer:
    def __init__(self, android: Android, stock_spares: Callable[[Path], None]) -> None:
        self._android = android
        self._stock_spares = stock_spares

    async def read(self, apk: Path) -> Package:
        """The phone goes on answering meanwhile, for a large APK takes a minute."""
        return await asyncio.to_thread(package_reader.read, apk)

    def install(self, package: Package, options: InstallOptions) -> InstalledApp:
        app = self._android.install(package, options)
        self._stock_spares(package.file)
        return app
