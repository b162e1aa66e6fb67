"""What an app's process asks of the system about activities, services and broadcasts, its own or another app's."""

from collections.abc import Callable
from functools import partial

from dshm_e2e.phone.embedded.system import broadcasts, dialogs, exceptions, navigation
from dshm_e2e.phone.embedded.system.android import Android
from dshm_e2e.phone.embedded.system.broadcasts import BroadcastResult, Recipient
from dshm_e2e.phone.embedded.system.installed import InstalledApp
from dshm_e2e.phone.embedded.system.intent_filters import IntentFilter
from dshm_e2e.phone.embedded.system.intents import Intent
from dshm_e2e.phone.embedded.system.tasks import ResultTarget


class ComponentCalls:
    def __init__(self, android: Android, app: InstalledApp) -> None:
        self._android = android
        self._app = app
        self._resolver = android.shared.resolver
        self._broadcasts = android.shared.broadcasts

    def handlers(self) -> dict[str, Callable[..., object]]:
        tasks, services, moves = self._app.tasks, self._app.services, navigation.TaskNavigation(self._app.tasks)
        return {
            "start_activity": self._start_activity,
            "activity_made": tasks.made,
            "activity_stopped": tasks.stopped,
            "finish_activity": tasks.finish,
            "is_task_root": tasks.is_root,
            "move_task_to_back": tasks.move_to_back,
            "leave_by_back": moves.leave_by_back,
            "finish_task": moves.finish_task,
            "finish_affinity": moves.finish_affinity,
            "finish_started": moves.finish_started,
            "navigate_up": moves.navigate_up,
            "task_id": moves.task_id,
            "task_affinity": moves.task_affinity,
            "calling_activity": moves.calling_activity,
            "request_orientation": moves.request_orientation,
            "requested_orientation": moves.requested_orientation,
            "start_service": self._start_service,
            "service_started": services.started,
            "stop_service": self._stop_service,
            "stop_self": services.stop_self,
            "start_foreground": services.start_foreground,
            "stop_foreground": services.stop_foreground,
            "bind_service": self._bind_service,
            "unbind_service": services.unbind,
            "register_receiver": self._register_receiver,
            "unregister_receiver": lambda receiver: self._broadcasts.unregister(self._app, receiver),
            "send_broadcast": self._send_broadcast,
            "finish_receiver": self._broadcasts.finish,
        }

    def _start_activity(self, intent: Intent, token: int | None, who: str | None, request_code: int) -> None:
        app, caller = self._app, ResultTarget(token, who, request_code)
        if intent.component is None and intent.action in dialogs.ACTIONS:
            dialogs.begin(app, intent, caller)
            return
        target = self._resolver.activity(intent, app.uid)
        if app.limits.visible or app.tasks.in_top_task(app):
            app.tasks.start(target, intent, caller)
        else:
            self._android.shared.log.write("E", "ActivityTaskManager", "Background activity launch blocked!")

    def _start_service(self, intent: Intent, foreground: bool) -> str | None:
        target = self._android.start_service(intent, self._app.uid, foreground=foreground)
        return target.short if target else None

    def _stop_service(self, intent: Intent) -> bool:
        return self._android.stop_service(intent, self._app.uid)

    def _bind_service(self, intent: Intent, connection: int, creates: bool) -> bool:
        if (target := self._resolver.service(intent, self._app.uid)) is None:
            self._app.process.note(f"Unable to start service {intent} U=0: not found", "W")
            return False
        if target.owner is not self._app:
            raise exceptions.not_modelled(f"binding to another app's service, as {target.short} is")
        self._app.services.bind(target.declared, intent, connection, creates=creates)
        return True

    def _register_receiver(
        self, receiver: int | None, wanted: IntentFilter, permission: str | None, flags: int
    ) -> Intent | None:
        return self._broadcasts.register(self._app, receiver, wanted, permission, flags)

    def _send_broadcast(
        self, intent: Intent, permissions: list[str], result: BroadcastResult | None, last: int | None
    ) -> None:
        """With a result it is ordered, and `last` is the receiver that gets the final one."""
        if result is None:
            self._broadcasts.send(intent, self._app.uid, permissions)
        else:
            on_done = partial(self._report, intent, last, self._app.process.pid)
            self._broadcasts.send_ordered(intent, self._app.uid, permissions, result, on_done)

    def _report(self, intent: Intent, last: int | None, pid: int | None, result: BroadcastResult) -> None:
        if last is not None and pid == self._app.process.pid:
            broadcasts.deliver(Recipient(self._app, last, 0), intent, result, last=True)
