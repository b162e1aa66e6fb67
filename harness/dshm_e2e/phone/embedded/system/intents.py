"""Intents, as they cross between the system and the app's process."""

from typing import Literal

from pydantic import BaseModel, JsonValue

MAIN = "android.intent.action.MAIN"
LAUNCHER = "android.intent.category.LAUNCHER"
BOOT_COMPLETED = "android.intent.action.BOOT_COMPLETED"
MY_PACKAGE_REPLACED = "android.intent.action.MY_PACKAGE_REPLACED"

CLEAR_TASK = 0x8000
CLEAR_TOP = 0x4000000
NEW_TASK = 0x10000000
SINGLE_TOP = 0x20000000

_REPLACES_CURRENT = 0x8000000 | 0x10000000


class Intent(BaseModel, frozen=True):
    action: str | None = None
    component: str | None = None
    data: str | None = None
    type: str | None = None
    flags: int = 0
    categories: tuple[str, ...] = ()
    clip: tuple[str, ...] = ()
    extras: dict[str, JsonValue] = {}
    parcel: str | None = None
    """The extras with their exact types, where the app made them."""

    @property
    def identity(self) -> tuple[object, ...]:
        """What `Intent.filterEquals` compares. Extras do not count."""
        return self.action, self.component, self.data, self.type, self.categories


class PendingIntent(BaseModel, frozen=True):
    kind: Literal["activity", "broadcast", "service", "foreground_service"]
    request_code: int = 0
    flags: int = 0
    intent: Intent


class PendingIntents:
    """Pending intents that differ only in their extras are one and the same."""

    def __init__(self) -> None:
        self._known: dict[tuple[object, ...], PendingIntent] = {}

    def register(self, pending: PendingIntent) -> None:
        if pending.flags & _REPLACES_CURRENT or self._key(pending) not in self._known:
            self._known[self._key(pending)] = pending

    def current(self, pending: PendingIntent) -> PendingIntent:
        return self._known.get(self._key(pending), pending)

    def clear(self) -> None:
        self._known.clear()

    @staticmethod
    def _key(pending: PendingIntent) -> tuple[object, ...]:
        return pending.kind, pending.request_code, *pending.intent.identity
