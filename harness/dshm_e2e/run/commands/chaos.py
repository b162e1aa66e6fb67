"""Draw random schedules of actions and faults, and let the promises judge them."""

import argparse
import itertools
import secrets
import shlex
from collections import Counter
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from dshm_e2e.run import subrun
from dshm_e2e.run.chaos import schedule_file
from dshm_e2e.run.chaos.batch import Runner, fault_of
from dshm_e2e.run.chaos.schedule import Schedule, module
from dshm_e2e.run.chaos.shrink import shrink
from dshm_e2e.run.report import ownership
from dshm_e2e.run.subrun import Result

MAX_RUNS = 10_000

tell = partial(print, flush=True)


def main(arguments: list[str]) -> int:
    parsed = _parse(arguments)
    ownership.reserve(parsed.out, *ownership.OF_CHAOS)
    runner = Runner([*subrun.lane_arguments(parsed), *(f"--patch={patch}" for patch in parsed.patch)], parsed.jobs)
    schedules = [Schedule.draw(parsed.seed, number) for number in range(1, parsed.runs + 1)]
    tell(f"Seed {parsed.seed}: {parsed.runs} schedules")
    results = runner.run(schedules, parsed.out, stop=not parsed.keep_going, tell=tell)
    statuses = Counter(result.status for result in results.values())
    statuses["not run"] = len(schedules) - len(results)
    tell(f"{', '.join(f'{count} {status}' for status, count in statuses.items() if count)}")
    tell(f"Report: {parsed.out / 'report.html'}")

    shrunk = set()
    for place, result in results.items():
        if result.status != "passed":
            fault = fault_of(result)
            tell(f"\nSchedule {place + 1} is {result.status}: {result.first_line}")
            if fault and fault not in shrunk and not parsed.no_shrink:
                shrunk.add(fault)
                _save(parsed, place + 1, *_shrunk(runner, schedules[place], result, parsed.out / "shrinking"))
            else:
                _save(parsed, place + 1, schedules[place], result)
    return 0 if statuses["passed"] == len(schedules) else 1


def _parse(arguments: list[str]) -> argparse.Namespace:
    parser = argparse.ArgumentParser("dshm-e2e chaos", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("--seed", type=int, default=secrets.randbelow(10**6), metavar="N", help="fixes the schedules (default: any)")
    add("--runs", type=subrun.count, default=20, metavar="N", help="how many schedules (default: 20)")
    add("--patch", action="append", default=[], metavar="FILE", help="test the source with this patch")
    add("--keep-going", action="store_true", help="do not stop at the first failure; shrink one of each kind")
    add("--no-shrink", action="store_true", help="save a failing schedule as it was drawn")
    add("--out", type=Path, default=Path("reports/chaos"), metavar="DIR", help="(default: %(default)s)")
    subrun.declare(parser)
    parsed = parser.parse_args(arguments)
    if parsed.runs > MAX_RUNS:
        parser.error(f"--runs may be at most {MAX_RUNS}. Use several seeds")
    return parsed


def _shrunk(runner: Runner, schedule: Schedule, result: Result, out: Path) -> tuple[Schedule, Result]:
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


def _save(parsed: argparse.Namespace, number: int, schedule: Schedule, result: Result) -> None:
    file = _free_name(parsed.out, f"seed-{parsed.seed}-run-{number}")
    lane = subrun.lane_arguments(parsed) if parsed.lane != "local" else []
    repeat = shlex.join(["dshm-e2e", "replay", str(file), *lane, *(f"--patch={patch}" for patch in parsed.patch)])
    file.write_text(schedule_file.dumps(schedule, [result.first_line, repeat]), encoding="utf-8")
    tell(f"\nSteps ({len(schedule.steps)}): {schedule}\n{result.message}\n\nRepeat it with: {repeat}")
    tell(f"Or paste it into scenarios/:\n\n{module([schedule.scenario('test_found_by_chaos')])}")
