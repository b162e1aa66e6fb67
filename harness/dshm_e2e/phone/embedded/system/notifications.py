"""The notification shade and its channels."""

import enum
from collections import deque
from dataclasses import dataclass

from pydantic import BaseModel

from dshm_e2e.phone.embedded.system.clock import SystemClock
from dshm_e2e.phone.embedded.system.intents import PendingIntent, PendingIntents
from dshm_e2e.phone.embedded.system.logcat import LogBuffer
from dshm_e2e.phone.embedded.system.permissions import POST_NOTIFICATIONS, Permissions

type Slot = tuple[str | None, int]
"""A tag and an id. A second notification in one slot replaces the first."""

MOST_SHOWING = 50
MOST_POSTS_PER_S = 5
LISTENER_LOG_ROWS = 100


class Flag(enum.IntFlag):
    SHOW_LIGHTS = 0x1
    ONGOING_EVENT = 0x2
    INSISTENT = 0x4
    ONLY_ALERT_ONCE = 0x8
    AUTO_CANCEL = 0x10
    NO_CLEAR = 0x20
    FOREGROUND_SERVICE = 0x40
    HIGH_PRIORITY = 0x80
    LOCAL_ONLY = 0x100
    GROUP_SUMMARY = 0x200


class NotificationChannel(BaseModel, frozen=True):
    id: str
    name: str
    importance: int


class AppNotification(BaseModel, frozen=True):
    tag: str | None = None
    id: int
    channel: str | None = None
    flags: int = 0
    visibility: int = 0
    title: str | None = None
    text: str | None = None
    big_text: str | None = None
    sub_text: str | None = None
    public_title: str | None = None
    public_text: str | None = None
    on_tap: PendingIntent | None = None
    on_dismiss: PendingIntent | None = None

    @property
    def slot(self) -> Slot:
        return self.tag, self.id

    def with_flags(self, flags: int) -> "AppNotification":
        return self.model_copy(update={"flags": int(flags)})


@dataclass
class NotificationRecord:
    package: str
    key: str
    notification: AppNotification
    post_time_ms: int
    marked_removed: bool = False


class StatusBar:
    """What the notifications of all apps have in common."""

    def __init__(self) -> None:
        self.listener_log: deque[NotificationRecord] = deque(maxlen=LISTENER_LOG_ROWS)
        """Newest first, as Appium's listener keeps it."""
        self.open = False

    def power_off(self) -> None:
        self.listener_log.clear()
        self.open = False


class NotificationManager:
    """One app's."""

    def __init__(
        self, package: str, uid: int, permissions: Permissions, bar: StatusBar, clock: SystemClock, log: LogBuffer
    ) -> None:
        self._package = package
        self._uid = uid
        self._bar = bar
        self._permissions = permissions
        self._clock = clock
        self._log = log
        self._recent_posts_s: deque[float] = deque(maxlen=MOST_POSTS_PER_S)
        self.channels: dict[str, NotificationChannel] = {}
        self.showing: dict[Slot, NotificationRecord] = {}
        self.pending_intents = PendingIntents()

    @property
    def enabled(self) -> bool:
        return self._permissions.held(POST_NOTIFICATIONS)

    def create_channel(self, channel: NotificationChannel) -> None:
        """An app can rename a channel and lower its importance, but never raise it."""
        importance = min(channel.importance, self.channels.get(channel.id, channel).importance)
        self.channels[channel.id] = channel.model_copy(update={"importance": importance})

    def delete_channel(self, channel_id: str) -> None:
        self.channels.pop(channel_id, None)
        for slot in [slot for slot, post in self.showing.items() if post.notification.channel == channel_id]:
            self.remove(slot)

    def notify(self, notification: AppNotification) -> None:
        """The app's own post. It cannot make a service's card, nor unmake one by updating it."""
        if notification.slot in self.showing and self._too_fast():
            self._log_error(f"Package enqueue rate is too high. Shedding {self._key(notification.slot)}")
        elif notification.slot not in self.showing and len(self.showing) >= MOST_SHOWING:
            self._log_error(f"Package has already posted or enqueued {MOST_SHOWING} notifications. Not showing more.")
        else:
            self._recent_posts_s.append(self._clock.since_boot_s())
            kept = Flag.FOREGROUND_SERVICE if self._held_by_service(notification.slot) else 0
            self._show(notification.with_flags(notification.flags & ~int(Flag.FOREGROUND_SERVICE) | kept))

    def show_for_service(self, notification: AppNotification) -> None:
        self._show(notification.with_flags(notification.flags | Flag.FOREGROUND_SERVICE | Flag.NO_CLEAR))

    def release(self, slot: Slot) -> None:
        """Leaves a service's card behind as an ordinary notification."""
        if post := self.showing.get(slot):
            post.notification = post.notification.with_flags(post.notification.flags & ~int(Flag.FOREGROUND_SERVICE))

    def cancel(self, slot: Slot) -> None:
        """The app's own cancel, which a service's card withstands."""
        if not self._held_by_service(slot):
            self.remove(slot)

    def cancel_all(self) -> None:
        for slot in list(self.showing):
            self.cancel(slot)

    def remove(self, slot: Slot) -> None:
        if self.showing.pop(slot, None) is None:
            return
        # Appium's listener goes by the id alone.
        if newest := next((post for post in self._bar.listener_log if post.notification.id == slot[1]), None):
            newest.marked_removed = True

    def remove_all(self) -> None:
        for slot in list(self.showing):
            self.remove(slot)

    def power_off(self) -> None:
        self.showing.clear()
        self.pending_intents.clear()
        self._recent_posts_s.clear()

    def _show(self, notification: AppNotification) -> None:
        channel = self.channels.get(notification.channel or "")
        if channel is None:
            self._log_error(f"No Channel found for pkg={self._package}, channelId={notification.channel}")
        elif self.enabled and channel.importance > 0:
            for pending in filter(None, (notification.on_tap, notification.on_dismiss)):
                self.pending_intents.register(pending)
            post = NotificationRecord(self._package, self._key(notification.slot), notification, self._clock.epoch_ms())
            self.showing[notification.slot] = post
            self._bar.listener_log.appendleft(post)

    def _held_by_service(self, slot: Slot) -> bool:
        return slot in self.showing and bool(self.showing[slot].notification.flags & Flag.FOREGROUND_SERVICE)

    def _too_fast(self) -> bool:
        recent = self._recent_posts_s
        return len(recent) == MOST_POSTS_PER_S and self._clock.since_boot_s() - recent[0] < 1

    def _key(self, slot: Slot) -> str:
        tag, notification_id = slot
        return f"0|{self._package}|{notification_id}|{'null' if tag is None else tag}|{self._uid}"

    def _log_error(self, message: str) -> None:
        self._log.write("E", "NotificationService", message)
