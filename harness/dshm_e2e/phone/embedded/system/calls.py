"""Everything that the app's process can ask of the system."""

import asyncio
from collections.abc import Awaitable, Callable, Mapping
from pathlib import Path

from pydantic import ConfigDict, validate_call

from dshm_e2e.phone.embedded.system import dialogs, heif, logcat
from dshm_e2e.phone.embedded.system.activities import ResultTarget
from dshm_e2e.phone.embedded.system.android import Android
from dshm_e2e.phone.embedded.system.intents import Intent
from dshm_e2e.phone.embedded.system.notifications import AppNotification, NotificationChannel

_CALLS: dict[str, Callable[..., object]] = {}


def answer(android: Android, name: str, arguments: Mapping[str, object]) -> object:
    """The result, or an awaitable of it. A `JavaException` becomes an exception in the app."""
    try:
        return _CALLS[name](android, **arguments)
    finally:
        android.publish()


def _call[F: Callable[..., object]](function: F) -> F:
    _CALLS[function.__name__] = validate_call(config=ConfigDict(arbitrary_types_allowed=True))(function)
    return function


@_call
def log(android: Android, priority: int, tag: str, message: str) -> None:
    if process := android.app.process:
        android.log.write(logcat.LEVELS[priority], tag, message, process.pid)


@_call
def crashed(android: Android, thread: str, trace: str) -> None:
    android.app.crash(thread, trace)


@_call
def has_permission(android: Android, permission: str) -> bool:
    return android.permissions.held(permission)


@_call
def start_activity(android: Android, intent: Intent, token: int | None, who: str | None, request_code: int) -> None:
    caller = ResultTarget(token, who, request_code)
    if intent.component is None and intent.action in dialogs.ACTIONS:
        dialogs.begin(android, intent, caller)
    elif android.limits.visible:
        android.task.start(intent, caller)
    else:
        android.log.write("E", "ActivityTaskManager", "Background activity launch blocked!")


@_call
def finish_activity(android: Android, token: int | None, result_code: int, intent: Intent | None) -> None:
    android.task.finish(token, result_code, intent)


@_call
def activity_stopped(android: Android, token: int, saved_state: str) -> None:
    android.task.stopped(token, saved_state)


@_call
def move_task_to_back(android: Android) -> None:
    android.task.move_to_back()


@_call
def leave_by_back(android: Android, token: int | None) -> bool:
    return android.task.leave_by_back(token)


@_call
def start_service(android: Android, intent: Intent, foreground: bool) -> bool:
    return android.services.start(intent, foreground=foreground)


@_call
def service_started(android: Android, token: int, start_id: int, mode: int) -> None:
    android.services.started(token, start_id, mode)


@_call
def stop_service(android: Android, service: str | None) -> bool:
    return android.services.stop(service)


@_call
def stop_self(android: Android, token: int, start_id: int) -> bool:
    return android.services.stop_self(token, start_id)


@_call
def start_foreground(android: Android, token: int, notification: AppNotification, types: int) -> None:
    android.services.start_foreground(token, notification, types)


@_call
def stop_foreground(android: Android, token: int, flags: int) -> None:
    android.services.stop_foreground(token, flags)


@_call
def notify(android: Android, notification: AppNotification) -> None:
    android.shade.notify(notification)


@_call
def cancel(android: Android, tag: str | None, id: int) -> None:
    android.shade.cancel((tag, id))


@_call
def cancel_all(android: Android) -> None:
    android.shade.cancel_all()


@_call
def notifications_enabled(android: Android) -> bool:
    return android.shade.enabled


@_call
def active_notifications(android: Android) -> object:
    return list(android.shade.showing.values())


@_call
def create_channel(android: Android, channel: NotificationChannel) -> None:
    android.shade.create_channel(channel)


@_call
def delete_channel(android: Android, id: str) -> None:
    android.shade.delete_channel(id)


@_call
def channels(android: Android) -> list[NotificationChannel]:
    return list(android.shade.channels.values())


@_call
def store_key(android: Android, alias: str, key: object) -> None:
    if key is None:
        android.keys.pop(alias, None)
    else:
        android.keys[alias] = key


@_call
def load_key(android: Android, alias: str) -> object:
    return android.keys.get(alias)


@_call
def key_aliases(android: Android) -> list[str]:
    return list(android.keys)


@_call
def describe_document(android: Android, uri: str) -> dict[str, object]:
    document = android.storage.granted(uri)
    return {"name": document.name, "type": document.type, "size": document.file.stat().st_size, "path": document.file}


@_call
def transcode_heif(android: Android, path: Path) -> Awaitable[str | None]:
    return asyncio.to_thread(heif.transcode, path)
