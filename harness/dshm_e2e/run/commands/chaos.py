"""Draw random schedules of actions and faults, and let the promises judge them."""

import itertools
import secrets
import shlex
from collections import Counter
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from dshm_e2e.run import option_values
from dshm_e2e.run.chaos import batch, impossible_steps, scenario, schedule_file
from dshm_e2e.run.chaos.batch import ScheduleRun, tell
from dshm_e2e.run.chaos.schedule import Schedule
from dshm_e2e.run.chaos.shrink import shrink
from dshm_e2e.run.options import JOBS, JobsOption, LaneOption, Options, OutOption, PatchOption, option
from dshm_e2e.run.report import reserved_names

MAX_RUNS = 10_000


def main(
    seed: Annotated[int | None, option("N", "Fixes the schedules (default: any).")] = None,
    runs: Annotated[int, option("N", "How many schedules.", option_values.count)] = 20,
    walks: Annotated[bool, Option("--walks", help="The user wanders over whatever the screen offers.")] = False,
    patch: PatchOption = None,
    keep_going: Annotated[bool, Option("--keep-going", help="Go on after a failure; shrink one of each kind.")] = False,
    no_shrink: Annotated[bool, Option("--no-shrink", help="Save a failing schedule as it was drawn.")] = False,
    out: OutOption = Path("reports/chaos"),
    lane: LaneOption = "local",
    jobs: JobsOption = JOBS,
) -> int:
    if runs > MAX_RUNS:
        raise BadParameter(f"--runs may be at most {MAX_RUNS}. Use several seeds")
    seed = secrets.randbelow(10**6) if seed is None else seed
    reserved_names.reserve(out, *reserved_names.OF_CHAOS)
    arguments = Options(lane, patch=patch or []).as_arguments()
    run = partial(batch.run, arguments=arguments, jobs=jobs)
    tell(f"Seed {seed}: {runs} schedules")
    if lacking := impossible_steps.on(lane):
        tell(f"Left out, since they need Linux, root or the local lane: {', '.join(sorted(lacking))}")
    draw = Schedule.draw_walk if walks else Schedule.draw
    schedules = [draw(seed, number).without(lacking) for number in range(1, runs + 1)]
    done = run(schedules, out, stop=not keep_going)
    statuses = Counter(each.result.status for each in done) + Counter({"not run": runs - len(done)})
    tell(", ".join(f"{count} {status}" for status, count in statuses.items()))
    batch.tell_faults(done)
    tell(f"Report: {out / 'report.html'}")

    shrunk = set()
    for red in (each for each in done if each.result.status != "passed"):
        tell(f"\nSchedule {red.number} is {red.result.status}: {red.result.first_line}")
        stem = f"seed-{seed}-run-{red.number}"
        if red.failure and red.failure not in shrunk and not no_shrink:
            shrunk.add(red.failure)
            red = _shrunk(red, partial(run, out=out / "shrinking", stop=True))
        _save(red, _free_name(out, stem), arguments)
    return 0 if statuses["passed"] == runs else 1


def _shrunk(red: ScheduleRun, run: Callable[[Sequence[Schedule]], list[ScheduleRun]]) -> ScheduleRun:
    failures = {red.schedule: red}

    def first_to_fail(candidates: Sequence[Schedule]) -> Schedule | None:
        tell(f"Shrinking: up to {len(candidates)} shorter schedules")
        while candidates:
            done = {each.schedule: each for each in run(candidates)}
            if same := next((each for each in done.values() if each.failure == red.failure), None):
                failures[same.schedule] = same
                return same.schedule
            candidates = [candidate for candidate in candidates if candidate not in done]
        return None

    return failures[shrink(red.schedule, first_to_fail)]


def _free_name(directory: Path, stem: str) -> Path:
    """An earlier one may have been edited, or show a failure that this run did not meet."""
    stems = itertools.chain([stem], (f"{stem}.{copy}" for copy in itertools.count(2)))
    return next(file for each in stems if not (file := directory / f"{each}.schedule").exists())


def _save(red: ScheduleRun, file: Path, arguments: Sequence[str]) -> None:
    repeat = shlex.join(["dshm-e2e", "replay", str(file), *arguments])
    file.write_text(schedule_file.dumps(red.schedule, [red.result.first_line, repeat]), encoding="utf-8")
    tell(f"\nSteps ({len(red.schedule.steps)}): {red.schedule}\n{red.result.message}\n\nRepeat it with: {repeat}")
    tell(f"Or paste it into scenarios/:\n\n{scenario.as_text(red.schedule, missed=bool(red.misses))}")
