"""Makes a failing schedule short."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from dshm_e2e.run.chaos.plan import CHATS
from dshm_e2e.run.chaos.schedule import Schedule, ScheduleStep


def shrink(schedule: Schedule, first_to_fail: Callable[[Sequence[Schedule]], Schedule | None]) -> Schedule:
    """Returns one from which no single step can be taken.

    A pass takes seconds and a failure waits out a deadline, so each round offers the shortest candidates first.
    """
    passed: set[Schedule] = set()
    while candidates := sorted((c for c in _smaller(schedule) if c not in passed), key=lambda c: len(c.steps)):
        if not (failed := first_to_fail(candidates)):
            break
        passed.update(candidates[: candidates.index(failed)])
        schedule = failed
    return schedule


def _smaller(schedule: Schedule) -> list[Schedule]:
    candidates = dict.fromkeys(Schedule.of_possible(schedule.route, steps) for steps in _selections(schedule.steps))
    return [candidate for candidate in candidates if 0 < len(candidate.steps) < len(schedule.steps)]


def _selections(steps: tuple[ScheduleStep, ...]) -> Iterator[Sequence[ScheduleStep]]:
    places = range(len(steps))
    # Most bugs need only a task and one more thing.
    for step in steps:
        yield [steps[0], replace(step, chat=steps[0].chat) if step.kind.in_chat else step]
    plain = (replace(step, name="send") if step.kind.is_fault and step.kind.in_chat else step for step in steps)
    yield [step for step in plain if not step.kind.is_fault]
    for chat in CHATS:
        yield [step for step in steps if step.chat == chat]
    for place in places:
        yield steps[:place]
    for place in places:
        yield steps[:place] + steps[place + 1 :]
