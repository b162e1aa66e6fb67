"""What an activity asks about its task, and the ways in which it leaves other than by finishing alone."""

import itertools

from dshm_e2e.phone.embedded.system import exceptions, intents
from dshm_e2e.phone.embedded.system.activities import ActivityTasks
from dshm_e2e.phone.embedded.system.intents import Intent
from dshm_e2e.phone.embedded.system.tasks import ActivityRecord, ResultTarget


class TaskNavigation:
    """Each method takes the token of an activity, which may have left its task since."""

    def __init__(self, tasks: ActivityTasks) -> None:
        self._tasks = tasks

    def leave_by_back(self, token: int) -> bool:
        """Back from the activity that the icon opened only moves the task away."""
        record = self._tasks.find(token)
        from_icon = record and record.intent.action == intents.MAIN and intents.LAUNCHER in record.intent.categories
        return bool(from_icon) and self._tasks.move_to_back(token, non_root=False)

    def finish_task(self, token: int) -> None:
        if record := self._tasks.find(token):
            self._tasks.remove(list(self._tasks.task_of(record).stack))

    def finish_affinity(self, token: int) -> None:
        if downwards := self._downwards(token):
            affinity = downwards[0].target.declared.affinity
            self._tasks.remove(list(itertools.takewhile(lambda r: r.target.declared.affinity == affinity, downwards)))

    def finish_started(self, token: int, who: str | None, request_code: int) -> None:
        for record in self._tasks.records():
            if record.caller == ResultTarget(token, who, request_code):
                self._tasks.finish(record.token)

    def navigate_up(self, token: int, parent: Intent) -> bool:
        """False if the parent is not below it, and then it only finishes."""
        if parent.component is None:
            raise exceptions.illegal_argument(f"{parent} names no activity to go up to")
        wanted = parent.package, parent.component
        below = (r for r in self._downwards(token)[1:] if (r.target.owner.name, r.target.declared.name) == wanted)
        if (found := next(below, None)) is None:
            self._tasks.finish(token)
            return False
        reuse = intents.SINGLE_TOP if parent.flags & intents.CLEAR_TOP else 0
        self._tasks.start(found.target, parent.with_flags(intents.CLEAR_TOP | reuse), ResultTarget(token, None, -1))
        self._tasks.finish(token)
        return True

    def task_id(self, token: int) -> int | None:
        return self._tasks.task_of(record).id if (record := self._tasks.find(token)) else None

    def task_affinity(self, token: int) -> str | None:
        return self._tasks.task_of(record).affinity if (record := self._tasks.find(token)) else None

    def calling_activity(self, token: int) -> str | None:
        """Only one that waits for a result counts."""
        caller = record.caller if (record := self._tasks.find(token)) else None
        waiting = self._tasks.find(caller.token) if caller and caller.request_code >= 0 else None
        return waiting.target.short if waiting else None

    def request_orientation(self, token: int, orientation: int) -> None:
        if record := self._tasks.find(token):
            record.requested_orientation = orientation

    def requested_orientation(self, token: int) -> int | None:
        return record.orientation if (record := self._tasks.find(token)) else None

    def _downwards(self, token: int) -> list[ActivityRecord]:
        """From the activity itself to the root of its task."""
        if (record := self._tasks.find(token)) is None:
            return []
        stack = self._tasks.task_of(record).stack
        return stack[stack.index(record) :: -1]
