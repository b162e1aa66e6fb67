"""Runs each bug's scenario with the bug, and all of them once without."""

from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from pathlib import Path

from dshm_e2e.core import Broken
from dshm_e2e.run import subrun
from dshm_e2e.run.field_bugs.catalog import Bug
from dshm_e2e.run.report.scenario_result import ScenarioResult


@dataclass(frozen=True)
class BugAttempt:
    bug: Bug
    with_bug: ScenarioResult
    without: ScenarioResult

    @property
    def objection(self) -> str | None:
        """Why the bug does not count as caught."""
        if self.without.status != "passed":
            return f"Without the bug the scenario is {self.without.status}: {self.without.first_line}"
        if self.with_bug.status == "passed":
            return "The scenario passes with the bug"
        if self.with_bug.status != "failed":
            return f"With the bug the scenario is {self.with_bug.status}, not failed: {self.with_bug.first_line}"
        if self.bug.expect not in self.with_bug.message:
            return f"The failure does not say “{self.bug.expect}”: {self.with_bug.first_line}"
        return None

    @property
    def caught(self) -> bool:
        return self.objection is None

    @property
    def evidence(self) -> str:
        lines = self.with_bug.message.splitlines()
        return self.objection or next(line.strip() for line in lines if self.bug.expect in line)


def unpatched(build: str) -> str:
    """The directory of the run without bugs."""
    return "without-bugs" if build == "debug" else f"without-bugs-{build}"


def reproduce(
    bugs: Sequence[Bug], out: Path, *, arguments: Sequence[str], jobs: int, tell: Callable[[str], object]
) -> list[BugAttempt]:
    """Each run leaves its report in a directory of `out`. `arguments` are for every `dshm-e2e run`."""

    def run(name: str, chosen: Sequence[Bug], *patch: str) -> dict[Bug, ScenarioResult]:
        scenarios = dict.fromkeys(bug.test_argument for bug in chosen)
        try:
            results = subrun.run([*arguments, *chosen[0].options, *patch, *scenarios], out / name)
            absence = "It did not run"
        except Broken as error:
            results, absence = {}, " ".join(str(error).split())
        tell(f"{name}: {', '.join(sorted({result.status for result in results.values()})) or 'no scenario ran'}")
        return {bug: results.get(bug.test_name, ScenarioResult(bug.test_name, "broken", absence)) for bug in chosen}

    pool = ThreadPoolExecutor(jobs)
    try:
        green = {
            build: pool.submit(run, unpatched(build), [bug for bug in bugs if bug.build == build])
            for build in dict.fromkeys(bug.build for bug in bugs)
        }
        red = {bug: pool.submit(run, bug.name, [bug], f"--patch={bug.patch}") for bug in bugs}
        return [BugAttempt(bug, red[bug].result()[bug], green[bug.build].result()[bug]) for bug in bugs]
    except KeyboardInterrupt:
        subrun.end_all()
        raise
    finally:
        pool.shutdown(cancel_futures=True)
