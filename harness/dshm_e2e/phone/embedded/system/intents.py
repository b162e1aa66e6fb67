"""Intents, as they cross between the system and the app's process."""

from typing import Literal

from pydantic import BaseModel, JsonValue

MAIN = "android.intent.action.MAIN"
VIEW = "android.intent.action.VIEW"
DEFAULT = "android.intent.category.DEFAULT"
LAUNCHER = "android.intent.category.LAUNCHER"
BOOT_COMPLETED = "android.intent.action.BOOT_COMPLETED"
MY_PACKAGE_REPLACED = "android.intent.action.MY_PACKAGE_REPLACED"
EXACT_ALARMS_ALLOWED = "android.app.action.SCHEDULE_EXACT_ALARM_PERMISSION_STATE_CHANGED"

INCLUDE_STOPPED_PACKAGES = 0x20
CLEAR_TASK = 0x8000
REORDER_TO_FRONT = 0x20000
RESET_TASK_IF_NEEDED = 0x200000
FORWARD_RESULT = 0x2000000
CLEAR_TOP = 0x4000000
MULTIPLE_TASK = 0x8000000
NEW_TASK = 0x10000000
SINGLE_TOP = 0x20000000
NO_HISTORY = 0x40000000
RECEIVER_INCLUDE_BACKGROUND = 0x1000000
RECEIVER_REGISTERED_ONLY = 0x40000000

_REPLACES_CURRENT = 0x8000000 | 0x10000000


class Intent(BaseModel, frozen=True):
    action: str | None = None
    package: str | None = None
    """The component's, or without one the only app that the intent is for."""
    component: str | None = None
    """The full name of a class."""
    data: str | None = None
    type: str | None = None
    flags: int = 0
    categories: tuple[str, ...] = ()
    clip: tuple[str, ...] = ()
    extras: dict[str, JsonValue] = {}
    extra_types: dict[str, str] = {}
    """Where JSON does not tell, as in "long" or "string list"."""
    parcel: str | None = None
    """The extras with their exact types, where the app made them."""

    @property
    def identity(self) -> tuple[object, ...]:
        """What `Intent.filterEquals` compares. Extras do not count."""
        return self.action, self.component, self.data, self.type, self.categories

    @property
    def names_anything(self) -> bool:
        return any([self.package, *self.identity])

    def with_flags(self, flags: int) -> "Intent":
        return self.model_copy(update={"flags": self.flags | flags})

    def __str__(self) -> str:
        """As Android prints it."""
        parts = {
            "act": self.action,
            "cat": self.categories and f"[{','.join(self.categories)}]",
            "dat": self.data,
            "typ": self.type,
            "flg": self.flags and f"{self.flags & 0xFFFFFFFF:#x}",
            "pkg": not self.component and self.package,
            "cmp": self.component and short_name(self.package or "", self.component),
        }
        words = [f"{name}={value}" for name, value in parts.items() if value]
        return f"Intent {{ {' '.join(words)}{' (has extras)' if self.extras else ''} }}"


def short_name(package: str, component: str) -> str:
    """As `ComponentName.flattenToShortString`."""
    return f"{package}/{component.removeprefix(package) if component.startswith(f'{package}.') else component}"


class PendingIntent(BaseModel, frozen=True):
    kind: Literal["activity", "broadcast", "service", "foreground_service"]
    request_code: int = 0
    flags: int = 0
    intent: Intent

    @property
    def identity(self) -> tuple[object, ...]:
        return self.kind, self.request_code, *self.intent.identity


class PendingIntents:
    """Pending intents that differ only in their extras are one and the same."""

    def __init__(self) -> None:
        self._known: dict[tuple[object, ...], PendingIntent] = {}

    def register(self, pending: PendingIntent) -> None:
        if pending.flags & _REPLACES_CURRENT or pending.identity not in self._known:
            self._known[pending.identity] = pending

    def current(self, pending: PendingIntent) -> PendingIntent:
        return self._known.get(pending.identity, pending)

    def clear(self) -> None:
        self._known.clear()
