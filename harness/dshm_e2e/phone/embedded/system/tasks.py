"""A task: a stack of activities, and what the launch modes and an intent's flags do to it."""

from dataclasses import dataclass, field
from typing import Literal

from dshm_e2e.phone.embedded.system import intents
from dshm_e2e.phone.embedded.system.intents import Intent
from dshm_e2e.phone.embedded.system.resolver import ResolvedComponent

type ActivityState = Literal["destroyed", "stopped", "paused", "resumed"]
type StartOutcome = Literal["created", "delivered", "brought to front"]

RESULT_OK = -1
RESULT_CANCELED = 0
ONE_IN_TASK = ("singleTask", "singleInstance", "singleInstancePerTask")


@dataclass(frozen=True)
class ResultTarget:
    """Who waits for a result. With a negative request code it wants none."""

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
    """An activity of the system that an app has started: a picker or a permission dialog."""

    intent: Intent
    caller: ResultTarget
    translucent: bool = False
    selected: list[str] = field(default_factory=list)


@dataclass(eq=False)
class ActivityRecord:
    token: int
    target: ResolvedComponent
    intent: Intent
    caller: ResultTarget | None = None
    stage: ActivityState = "destroyed"
    translucent: bool | None = None
    """Its theme says, so this is None until its process has made it."""
    requested_orientation: int | None = None
    saved_state: str | None = None
    deliveries: list[ActivityInput] = field(default_factory=list)

    @property
    def class_name(self) -> str:
        """An alias counts as the activity that it stands for."""
        return self.target.declared.class_name

    @property
    def orientation(self) -> int:
        return self.target.declared.orientation if self.requested_orientation is None else self.requested_orientation

    @property
    def kept_in_history(self) -> bool:
        return not (self.target.declared.no_history or self.intent.flags & intents.NO_HISTORY)

    def same_class(self, other: "ActivityRecord") -> bool:
        return self.target.owner is other.target.owner and self.class_name == other.class_name


@dataclass(eq=False)
class TaskRecord:
    id: int
    affinity: str
    stack: list[ActivityRecord] = field(default_factory=list)
    dialog: SystemDialog | None = None

    def attracts(self, new: ActivityRecord) -> bool:
        """Whether an activity that asks for a task of its own gets this one."""
        modes = new.target.declared.launch_mode, self.stack[0].target.declared.launch_mode
        if self.stack[0].same_class(new):
            return True
        alone = "singleInstance" in modes or modes[0] == "singleInstancePerTask"
        same_app = self.stack[0].target.owner is new.target.owner
        return same_app and not alone and bool(self.affinity) and self.affinity == new.target.declared.affinity

    def admit(self, new: ActivityRecord, *, as_task: bool) -> tuple[StartOutcome, list[ActivityRecord]]:
        """Also returns the activities that had to go. `as_task` says that the start asked for this task."""
        flags, mode = new.intent.flags, new.target.declared.launch_mode
        reused = mode != "standard" or bool(flags & intents.SINGLE_TOP)
        existing = next((record for record in reversed(self.stack) if record.same_class(new)), None)
        keep, reordered = len(self.stack), False
        if as_task and flags & intents.CLEAR_TASK:
            keep = 0
        elif existing and (flags & intents.CLEAR_TOP or mode in ONE_IN_TASK):
            keep = self.stack.index(existing) + reused
        elif existing and flags & intents.REORDER_TO_FRONT:
            self.stack.sort(key=lambda record: record is existing)
            reordered = True
        self.stack, gone = self.stack[:keep], self.stack[keep:]
        if self.stack and self.stack[-1].same_class(new) and (reused or reordered):
            self.stack[-1].deliveries.append(ActivityInput(new.intent))
            return "delivered", gone
        if as_task and self.stack and not gone and self._only_shown_by(new):
            return "brought to front", gone
        self.stack.append(new)
        return "created", gone

    def _only_shown_by(self, new: ActivityRecord) -> bool:
        root = self.stack[0]
        if root.same_class(new):
            return root.intent.identity == new.intent.identity
        return bool(new.intent.flags & intents.RESET_TASK_IF_NEEDED)
