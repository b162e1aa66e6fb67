"""Draw random schedules of actions and faults, and let the promises judge them."""

import itertools
import secrets
import shlex
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from dshm_e2e.run import option_values
from dshm_e2e.run.chaos import schedule_file
from dshm_e2e.run.chaos.batch import Runner, fault_of
from dshm_e2e.run.chaos.schedule import Schedule, module
from dshm_e2e.run.chaos.shrink import shrink
from dshm_e2e.run.options import JOBS, JobsOption, LaneOption, Options, OutOption, PatchOption, option
from dshm_e2e.run.report import reserved_names
from dshm_e2e.run.report.scenario_result import ScenarioResult

MAX_RUNS = 10_000

tell = partial(print, flush=True)


def main(
    seed: Annotated[int | None, option("N", "Fixes the schedules (default: any).")] = None,
    runs: Annotated[int, option("N", "How many schedules.", option_values.count)] = 20,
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
    runner = Runner(arguments, jobs)
    schedules = [Schedule.draw(seed, number) for number in range(1, runs + 1)]
    tell(f"Seed {seed}: {runs} schedules")
    results = runner.run(schedules, out, stop=not keep_going, tell=tell)
    statuses = Counter(result.status for result in results.values())
    statuses["not run"] = len(schedules) - len(results)
    tell(f"{', '.join(f'{count} {status}' for status, count in statuses.items() if count)}")
    tell(f"Report: {out / 'report.html'}")

    shrunk = set()
    for place, result in results.items():
        if result.status != "passed":
            schedule, fault = schedules[place], fault_of(result)
            tell(f"\nSchedule {place + 1} is {result.status}: {result.first_line}")
            if fault and fault not in shrunk and not no_shrink:
                shrunk.add(fault)
                schedule, result = _shrunk(runner, schedule, result, out / "shrinking")
            _save(schedule, result, _free_name(out, f"seed-{seed}-run-{place + 1}"), arguments)
    return 0 if statuses["passed"] == len(schedules) else 1


def _shrunk(runner: Runner, schedule: Schedule, result: ScenarioResult, out: Path) -> tuple[Schedule, ScenarioResult]:
    failures = {schedule: result}

    def first_to_fail(candidates: Sequence[Schedule]) -> Schedule | None:
        tell(f"Shrinking: up to {len(candidates)} shorter schedules")
        while candidates:
            results = runner.run(candidates, out, stop=True, tell=tell)
            for place, shorter in results.items():
                if fault_of(shorter) == fault_of(result):
                    failures[candidates[place]] = shorter
                    return candidates[place]
            candidates = [candidate for place, candidate in enumerate(candidates) if place not in results]
        return None

    shortest = shrink(schedule, first_to_fail)
    return shortest, failures[shortest]


def _free_name(directory: Path, stem: str) -> Path:
    """An earlier one may have been edited, or show a failure that this run did not meet."""
    stems = itertools.chain([stem], (f"{stem}.{copy}" for copy in itertools.count(2)))
    return next(file for each in stems if not (file := directory / f"{each}.schedule").exists())


def _save(schedule: Schedule, result: ScenarioResult, file: Path, arguments: Sequence[str]) -> None:
    repeat = shlex.join(["dshm-e2e", "replay", str(file), *arguments])
    file.write_text(schedule_file.dumps(schedule, [result.first_line, repeat]), encoding="utf-8")
    tell(f"\nSteps ({len(schedule.steps)}): {schedule}\n{result.message}\n\nRepeat it with: {repeat}")
    tell(f"Or paste it into scenarios/:\n\n{module([schedule.scenario('test_found_by_chaos')])}")
