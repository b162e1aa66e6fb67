"""The app as Android sees it: a package, a process, services and permissions."""

from pathlib import Path

from dshm_e2e.core import Broken, Missed, until
from dshm_e2e.phone.device import dumpsys
from dshm_e2e.phone.device.dumpsys import Service
from dshm_e2e.phone.device.locator import Locator
from dshm_e2e.phone.device.screen import Screen
from dshm_e2e.phone.device.session import Session, ShellFailed

POST_NOTIFICATIONS = "android.permission.POST_NOTIFICATIONS"
POST_NOTIFICATIONS_API = 33
APP_LOCALES_API = 33
STAGED_APK = "/data/local/tmp/dshm-e2e.apk"
LAUNCH_DEADLINE_S = 60.0
# One look can miss work that is passing from one thread to another.
IDLE_LOOKS = 5


class App:
    def __init__(self, session: Session, screen: Screen, package: str) -> None:
        self._session = session
        self._screen = screen
        self.package = package

    def launch(self, *, under: Locator | None = None) -> None:
        """As a tap on its icon does. `under` is a screen of Android's that the app may have left open over itself."""
        self._session.mobile("activateApp", appId=self.package)
        own = Locator.package(self.package)
        if under:
            self._screen.find(own | under, within_s=LAUNCH_DEADLINE_S)
            if self._screen.shows(under):
                self._screen.back()
        self._screen.find(own, within_s=LAUNCH_DEADLINE_S)

    def go_home(self) -> None:
        self._screen.home()
        self._screen.wait_until_gone(Locator.package(self.package), error=Broken)

    def is_on_screen(self) -> bool:
        return self._screen.shows(Locator.package(self.package))

    def pid(self) -> int | None:
        try:
            return int(self._session.shell("pidof", self.package).split()[0])
        except ShellFailed as error:
            if error.exit_code == 1:
                return None
            raise

    def wait_until_idle(self) -> None:
        """Until no thread of its process runs or waits for the disk. Work that it has put off is not waited for."""
        if (pid := self.pid()) is None:
            raise Broken(f"{self.package} was to become idle, but it is not running")

        def is_idle() -> bool:
            _, *states = self._session.shell("ps", "-T", "-o", "S", "-p", pid).split()
            return {"R", "D"}.isdisjoint(states)

        until(f"{self.package} to be idle", lambda: all(is_idle() for _ in range(IDLE_LOOKS)))

    def services(self) -> list[Service]:
        return dumpsys.services(self._session.shell("dumpsys", "activity", "services", self.package), self.package)

    def kill(self) -> int:
        """SIGKILL, as when memory runs short, and returns the pid that died. `am kill` spares a foreground service."""
        pid = self.pid()
        if pid is None:
            raise Broken(f"{self.package} was to be killed, but it is not running")
        self._session.root_shell("kill", "-9", pid)
        self._wait_for_death(pid)
        return pid

    def force_stop(self) -> None:
        """After this nothing of the app runs until the user opens it."""
        pid = self.pid()
        self._session.shell("am", "force-stop", self.package)
        self._wait_for_death(pid)

    def update(self, apk: Path | None = None) -> None:
        """Installs this APK, or the present one, over the app. That kills it, then tells it that it was replaced."""
        pid = self.pid()
        path = self._stage(apk) if apk else self._session.shell("pm", "path", self.package).split()[0]
        self._session.shell_expecting("Success", "pm", "install", "-r", "-t", path.removeprefix("package:"))
        self._wait_for_death(pid)

    def install(self, apk: Path) -> None:
        """Replaces any other build, whoever signed it, and its data."""
        staged = self._stage(apk)
        if f"package:{self.package}" in self._session.shell("pm", "list", "packages", self.package).split():
            self._session.shell_expecting("Success", "pm", "uninstall", self.package)
        self._session.shell_expecting("Success", "pm", "install", "-t", staged)

    def truncate_file(self, path: str, *, size: int) -> None:
        """One in the app's private directory."""
        file = f"/data/data/{self.package}/{path}"
        try:
            length = int(self._session.root_shell("stat", "-c", "%s", file))
        except ShellFailed as error:
            raise Missed(f"the app has not written {file}") from error
        if length <= size:
            raise Missed(f"{file} was to be cut to {size} bytes, but it is no longer than that")
        self._session.root_shell("truncate", "-s", size, file)

    def allow_notifications(self) -> None:
        if self._session.api_level() >= POST_NOTIFICATIONS_API:
            self._session.shell("pm", "grant", self.package, POST_NOTIFICATIONS)

    def revoke_notifications(self) -> None:
        """Android kills an app that loses a permission."""
        self._session.require_api(POST_NOTIFICATIONS_API, "Revoking the notification permission")
        pid = self.pid()
        self._session.shell("pm", "revoke", self.package, POST_NOTIFICATIONS)
        self._wait_for_death(pid)

    def set_locale(self, language_tag: str) -> None:
        """Such as `ru-RU`. Android's own screens keep their language, so the pickers can still be driven."""
        self._session.require_api(APP_LOCALES_API, "Setting an app's language")
        self._session.shell("cmd", "locale", "set-app-locales", self.package, "--locales", language_tag)

    def reset(self) -> None:
        """Leaves it stopped and as just installed, but allowed to notify."""
        pid = self.pid()
        self._session.shell_expecting("Success", "pm", "clear", self.package)
        self._wait_for_death(pid)
        self.allow_notifications()

    def _stage(self, apk: Path) -> str:
        self._session.push(STAGED_APK, apk.read_bytes())
        return STAGED_APK

    def _wait_for_death(self, pid: int | None) -> None:
        if pid is not None:
            until(f"process {pid} to be gone", self.pid, lambda current: current != pid, error=Broken)
