"""The app's task: its activities, the stage that each should be in, and the system screen that may lie over them."""

import itertools
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from dshm_e2e.phone.embedded.system import exceptions, intents
from dshm_e2e.phone.embedded.system.app_process import AppProcess
from dshm_e2e.phone.embedded.system.intents import Intent
from dshm_e2e.phone.embedded.system.limits import BackgroundLimits
from dshm_e2e.phone.embedded.system.manifest import DeclaredComponent, Manifest

type ActivityState = Literal["destroyed", "stopped", "paused", "resumed"]

RESULT_OK = -1
RESULT_CANCELED = 0
ONE_IN_TASK = ("singleTask", "singleInstance")


@dataclass(frozen=True)
class ResultTarget:
    """Who waits for a result."""

    token: int | None
    who: str | None
    request_code: int


@dataclass(frozen=True)
class ActivityInput:
    """A result, or without a request code a new intent."""

    intent: Intent | None
    who: str | None = None
    request_code: int | None = None
    result_code: int = RESULT_CANCELED


@dataclass
class SystemDialog:
    """An activity of the system that the app has started: a picker or a permission dialog."""

    intent: Intent
    caller: ResultTarget
    translucent: bool = False
    selected: list[str] = field(default_factory=list)


@dataclass
class ActivityRecord:
    token: int
    intent: Intent
    caller: ResultTarget | None = None
    stage: ActivityState = "destroyed"
    saved_state: str | None = None
    deliveries: list[ActivityInput] = field(default_factory=list)


class TaskRecord:
    def __init__(
        self, manifest: Manifest, app: AppProcess, limits: BackgroundLimits, on_front: Callable[["TaskRecord"], None]
    ) -> None:
        self._manifest = manifest
        self._app = app
        self._limits = limits
        self._on_front = on_front
        self._tokens = itertools.count(1)
        self.stack: list[ActivityRecord] = []
        self.dialog: SystemDialog | None = None
        self.in_front = False

    def launch(self) -> None:
        """Tapping the icon brings back a task that exists, as it was."""
        if self.stack:
            self.in_front = True
            self._reconcile()
        elif launcher := self._manifest.launcher:
            main = Intent(
                action=intents.MAIN, categories=(intents.LAUNCHER,), component=launcher.name, flags=intents.NEW_TASK
            )
            self.start(main)
        else:
            raise exceptions.activity_not_found(f"{self._manifest.package} declares no launcher activity")

    def start(self, intent: Intent, caller: ResultTarget | None = None) -> None:
        declared = self._manifest.activities.get(intent.component or "")
        if declared is None:
            wanted = f"Intent {{ act={intent.action} cmp={intent.component} }}"
            raise exceptions.activity_not_found(f"No Activity found to handle {wanted}")
        self._close_dialog()
        self._clear_for(declared, intent)
        if self.stack and self.stack[-1].intent.component == declared.name and _reused(declared, intent):
            self.stack[-1].deliveries.append(ActivityInput(intent))
        elif not (self.stack and intent.flags & intents.NEW_TASK and self.stack[0].intent.identity == intent.identity):
            self.stack.append(ActivityRecord(next(self._tokens), intent, caller))
        self.in_front = True
        self._reconcile()

    def show(self, dialog: SystemDialog) -> None:
        self._close_dialog()
        self.dialog = dialog
        self._reconcile()

    def answer(self, result_code: int, intent: Intent | None = None) -> None:
        """Closes the system's screen."""
        self._close_dialog(result_code, intent)
        self._reconcile()

    def finish(self, token: int | None, result_code: int = RESULT_CANCELED, intent: Intent | None = None) -> None:
        if record := self._find(token):
            self._remove(record)
            self._deliver(record.caller, result_code, intent)
            self._reconcile()

    def leave_by_back(self, token: int | None) -> bool:
        """Back from the activity that the icon opened only moves the task away."""
        root = bool(self.stack) and self.stack[0].token == token and self.stack[0].intent.action == intents.MAIN
        if root:
            self.move_to_back()
        return root

    def move_to_back(self) -> None:
        self.in_front = False
        self._reconcile()

    def stopped(self, token: int, saved_state: str) -> None:
        if (record := self._find(token)) and record.stage == "stopped":
            record.saved_state = saved_state

    def process_died(self) -> None:
        """An activity that had saved its state stays in the task, to be made again. One on screen is lost."""
        for record in self.stack:
            record.stage = "destroyed"
        self.stack = [record for record in self.stack if record.saved_state is not None]
        self._reconcile()

    def forget_all(self) -> None:
        self.stack.clear()
        self._reconcile()

    def _clear_for(self, declared: DeclaredComponent, intent: Intent) -> None:
        names = [record.intent.component for record in self.stack]
        if intent.flags & intents.CLEAR_TASK:
            keep = 0
        elif declared.name in names and (intent.flags & intents.CLEAR_TOP or declared.launch_mode in ONE_IN_TASK):
            keep = names.index(declared.name) + _reused(declared, intent)
        else:
            return
        for record in reversed(self.stack[keep:]):
            self._remove(record)

    def _close_dialog(self, result_code: int = RESULT_CANCELED, intent: Intent | None = None) -> None:
        if self.dialog:
            self._deliver(self.dialog.caller, result_code, intent)
        self.dialog = None

    def _deliver(self, caller: ResultTarget | None, result_code: int, intent: Intent | None) -> None:
        if caller and caller.request_code >= 0 and (record := self._find(caller.token)):
            record.deliveries.append(ActivityInput(intent, caller.who, caller.request_code, result_code))

    def _remove(self, record: ActivityRecord) -> None:
        self.stack.remove(record)
        self._move(record, "destroyed")

    def _reconcile(self) -> None:
        if not self.stack:
            self.in_front, self.dialog = False, None
        if self.in_front:
            self._on_front(self)
        top = self._top_stage()
        self._limits.set_visible(top != "stopped")
        for record in self.stack:
            self._move(record, top if record is self.stack[-1] else "stopped")

    def _top_stage(self) -> ActivityState:
        if self.in_front and self.dialog is None:
            return "resumed"
        return "paused" if self.in_front and self.dialog and self.dialog.translucent else "stopped"

    def _move(self, record: ActivityRecord, stage: ActivityState) -> None:
        deliveries = record.deliveries if stage == "resumed" else []
        if (stage == record.stage and not deliveries) or (record.stage, stage) == ("destroyed", "stopped"):
            return
        self._app.running("top-activity", record.intent.component or "").send(
            "move_activity",
            token=record.token,
            stage=stage,
            intent=record.intent,
            saved_state=record.saved_state,
            deliveries=list(deliveries),
        )
        deliveries.clear()
        record.stage, record.saved_state = stage, None

    def _find(self, token: int | None) -> ActivityRecord | None:
        return next((record for record in self.stack if record.token == token), None)


def _reused(declared: DeclaredComponent, intent: Intent) -> bool:
    return declared.launch_mode != "standard" or bool(intent.flags & intents.SINGLE_TOP)
