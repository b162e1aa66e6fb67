"""Runs schedules as the scenarios of one module."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from dshm_e2e.core.errors import Broken
from dshm_e2e.run import subrun
from dshm_e2e.run.chaos.schedule import Schedule, module
from dshm_e2e.run.report.scenario_result import ScenarioResult

_NUMBER = re.compile(r"test_schedule_(\d+)")


def fault_of(result: ScenarioResult) -> str | None:
    """What two failures must share to count as the same: the first promise that broke, if any did."""
    if result.status != "failed":
        return None
    return next(iter(result.broken_promises), "A step")


@dataclass(frozen=True)
class Runner:
    arguments: Sequence[str]
    """For every `dshm-e2e run`."""
    jobs: int

    def run(
        self, schedules: Sequence[Schedule], out: Path, *, stop: bool, tell: Callable[[str], object] = str
    ) -> dict[int, ScenarioResult]:
        """By place in `schedules`. With `stop`, those after the first red one may not have run."""

        def on_line(line: str) -> None:
            if line.startswith("setup:"):
                tell(line.rstrip())

        def on_result(result: ScenarioResult) -> None:
            if number := _NUMBER.match(result.name):
                tell(f"{number[1]:>4} {result.status:7} {schedules[int(number[1]) - 1]}")

        jobs = min(self.jobs, len(schedules))
        # One at a time to each worker, so that they run in their order.
        spread = ["-n", str(jobs), "--maxschedchunk=1"] if jobs > 1 else []
        arguments = [*self.arguments, *spread, *(["-x"] if stop else []), str(_write_module(schedules, out))]
        results = subrun.run(arguments, out, on_line, on_result)
        places = {int(number[1]) - 1: result for name, result in results.items() if (number := _NUMBER.match(name))}
        return dict(sorted(places.items()))


def _write_module(schedules: Sequence[Schedule], out: Path) -> Path:
    file = out / "test_chaos.py"
    tests = [schedule.scenario(f"test_schedule_{number}") for number, schedule in enumerate(schedules, 1)]
    try:
        out.mkdir(parents=True, exist_ok=True)
        file.write_text(module(tests), encoding="utf-8")
    except OSError as error:
        raise Broken(f"Cannot write to {out}: {error.strerror}. Name another place with --out.") from None
    return file
