"""The system as a whole: power, the lock, and the apps that are installed."""

import itertools
import shutil
import uuid
from asyncio import AbstractEventLoop
from pathlib import Path

from dshm_e2e.phone.embedded.system import packages
from dshm_e2e.phone.embedded.system.activities import TaskRecord
from dshm_e2e.phone.embedded.system.installed import InstalledApp, ProcessFactory
from dshm_e2e.phone.embedded.system.packages import InstallOptions, Package
from dshm_e2e.phone.embedded.system.shared import SharedServices

FIRST_UID = 10100


class Android:
    """It starts as a phone that is on, and holds no app."""

    def __init__(self, state: Path, loop: AbstractEventLoop, fork: ProcessFactory) -> None:
        self._data = state / "data"
        self._fork = fork
        self._uids = itertools.count(FIRST_UID)
        self.shared = SharedServices(state, loop)
        self.apps: dict[str, InstalledApp] = {}
        self.boot_id = str(uuid.uuid4())
        self.on = True
        self.locked = False

    @property
    def front(self) -> InstalledApp | None:
        """The app whose task is on the screen. None on the home screen."""
        return next((app for app in self.apps.values() if app.task.in_front), None)

    def install(self, package: Package, options: InstallOptions) -> InstalledApp:
        """Raises `InstallFailed`, and then changes nothing."""
        packages.check_installable(package, (app.package for app in self.apps.values()), options)
        if app := self.apps.get(package.manifest.package):
            app.update(package)
        else:
            uid = next(self._uids)
            app = InstalledApp(package, uid, self._data / str(uid), self.shared, self._fork, self._clear_screen_for)
            self.apps[app.name] = app
        if options.grant_all:
            app.permissions.grant_all()
        return app

    def uninstall(self, app: InstalledApp) -> None:
        app.force_stop("deletePackageX")
        shutil.rmtree(app.data)
        del self.apps[app.name]

    def go_home(self) -> None:
        self.shared.shade.open = False
        self._clear_screen_for(None)

    def power_off(self) -> None:
        for app in self.apps.values():
            app.power_off()
        self.shared.shade.power_off()
        self.shared.log.lines.clear()
        self.on = self.shared.dozing = False

    def power_on(self) -> None:
        if self.on:
            return
        self.on, self.boot_id = True, str(uuid.uuid4())
        self.shared.clock.boot()
        self.shared.radios.boot()
        self.locked = self.shared.settings.pin is not None
        if not self.locked:
            self._complete_boot()

    def unlock(self, pin: str) -> bool:
        if self.locked and pin == self.shared.settings.pin:
            self.locked = False
            self._complete_boot()
        return not self.locked

    def publish(self) -> None:
        """Tells each process what has changed around it. Called after anything that may have changed something."""
        for app in self.apps.values():
            app.publish()

    def _complete_boot(self) -> None:
        for app in self.apps.values():
            app.boot_completed()

    def _clear_screen_for(self, task: TaskRecord | None) -> None:
        for app in self.apps.values():
            if app.task is not task and app.task.in_front:
                app.task.move_to_back()
