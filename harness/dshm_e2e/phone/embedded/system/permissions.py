"""Which permissions the app holds."""

from collections import Counter

from dshm_e2e.phone.embedded.system import exceptions
from dshm_e2e.phone.embedded.system.manifest import Manifest

PREFIX = "android.permission."
INTERNET = f"{PREFIX}INTERNET"
POST_NOTIFICATIONS = f"{PREFIX}POST_NOTIFICATIONS"
RECEIVE_BOOT_COMPLETED = f"{PREFIX}RECEIVE_BOOT_COMPLETED"
FOREGROUND_SERVICE = f"{PREFIX}FOREGROUND_SERVICE"
ACCESS_NETWORK_STATE = f"{PREFIX}ACCESS_NETWORK_STATE"
BIND_JOB_SERVICE = f"{PREFIX}BIND_JOB_SERVICE"
SCHEDULE_EXACT_ALARM = f"{PREFIX}SCHEDULE_EXACT_ALARM"
USE_EXACT_ALARM = f"{PREFIX}USE_EXACT_ALARM"
EXACT_ALARMS_GUARDED_SINCE_SDK = 31
EXACT_ALARMS_DENIED_SINCE_SDK = 33

ASKED_FOR = {
    POST_NOTIFICATIONS: "send you notifications",
    f"{PREFIX}CAMERA": "take pictures and record video",
    f"{PREFIX}RECORD_AUDIO": "record audio",
    f"{PREFIX}READ_CONTACTS": "access your contacts",
    f"{PREFIX}READ_MEDIA_IMAGES": "access photos and videos on this device",
    f"{PREFIX}ACCESS_COARSE_LOCATION": "access this device's approximate location",
    f"{PREFIX}ACCESS_FINE_LOCATION": "access this device's location",
}
"""The runtime permissions, with the words of their dialogs. Any other comes with being declared."""
DENIALS_UNTIL_FINAL = 2


class Permissions:
    def __init__(self, manifest: Manifest) -> None:
        self._manifest = manifest
        self._granted: set[str] = set()
        self._denials: Counter[str] = Counter()
        self.exact_alarms_choice: bool | None = None
        """The owner's, under "Alarms and reminders" in the settings."""

    def declare(self, manifest: Manifest) -> None:
        """An update keeps the grants of what it still asks for."""
        self._manifest = manifest
        self._granted &= manifest.permissions

    @property
    def exact_alarms(self) -> bool:
        target_sdk, choice = self._manifest.target_sdk, self.exact_alarms_choice
        if target_sdk < EXACT_ALARMS_GUARDED_SINCE_SDK or self.held(USE_EXACT_ALARM):
            return True
        allowed = target_sdk < EXACT_ALARMS_DENIED_SINCE_SDK if choice is None else choice
        return allowed and self.held(SCHEDULE_EXACT_ALARM)

    def held(self, permission: str) -> bool:
        return permission in self._manifest.permissions and (permission not in ASKED_FOR or permission in self._granted)

    def may_ask(self, name: str) -> bool:
        """Whether a request for it shows a dialog."""
        return name in self._manifest.permissions and not self.held(name) and self._denials[name] < DENIALS_UNTIL_FINAL

    def grant(self, name: str) -> None:
        self._check_changeable(name)
        self._granted.add(name)

    def grant_all(self) -> None:
        self._granted = set(self._manifest.permissions & ASKED_FOR.keys())

    def revoke(self, name: str) -> None:
        self._check_changeable(name)
        self._granted.discard(name)

    def deny(self, name: str) -> None:
        self._denials[name] += 1

    def reset(self) -> None:
        self._granted.clear()
        self._denials.clear()
        self.exact_alarms_choice = None

    def _check_changeable(self, name: str) -> None:
        package = self._manifest.package
        if name not in self._manifest.permissions:
            raise exceptions.security(f"Package {package} has not requested permission {name}")
        if name not in ASKED_FOR:
            raise exceptions.security(f"Permission {name} requested by {package} is not a changeable permission type")
