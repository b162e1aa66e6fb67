"""One mutant meets its runs, until one fails or its time is up."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from dshm_e2e.core import Broken
from dshm_e2e.run.coverage.line_map import GreenRun
from dshm_e2e.run.lanes import app_under_test
from dshm_e2e.run.mutation import runs
from dshm_e2e.run.mutation.mutants import Mutant
from dshm_e2e.run.options import Options
from dshm_e2e.run.report.scenario_result import ScenarioResult

MOST_DOUBTS = 3

type MutantFate = Literal["caught", "survived", "out of time", "not reached", "broken"]


@dataclass
class MutantTrial:
    mutant: Mutant
    patch: Path
    reaching: int
    fate: MutantFate = "not reached"
    passed: int = 0
    seconds: float = 0
    kind: str | None = None
    """Of the run that caught it."""
    failure: ScenarioResult | None = None
    doubts: list[str] = field(default_factory=list)
    """Red runs that prove nothing about the mutant."""


def try_mutant(mutant: Mutant, patch: Path, queue: Sequence[tuple[str, GreenRun]], limit_s: float) -> MutantTrial:
    """The time starts once the mutant is built. The reports go beside the patch."""
    trial = MutantTrial(mutant, patch, len(queue))
    if not queue:
        return trial
    if mutant.part == "app":
        app_under_test.prepared(Options(patch=[patch]))
    began = time.time()
    try:
        trial.fate = _meet(trial, queue, began + limit_s)
    except Broken as error:
        trial.doubts.append(str(error))
        trial.fate = "broken"
    trial.seconds = round(time.time() - began, 1)
    return trial


def _meet(trial: MutantTrial, queue: Sequence[tuple[str, GreenRun]], end_at: float) -> MutantFate:
    """After a red run the rest get a new stack."""
    while queue and time.time() < end_at and len(trial.doubts) < MOST_DOUBTS:
        number = len(trial.doubts) + 1
        tests = [run.test for _, run in queue]
        results = _until_red(tests, trial.patch.with_name(f"with-{number}"), end_at, f"--patch={trial.patch}")
        trial.passed += sum(result.status == "passed" for result in results)
        met, queue = queue[: len(results)], queue[len(results) :]
        red = next((result for result in results if result.status in ("failed", "broken")), None)
        if not red:
            break
        kind, run = met[-1]
        if red.status == "broken":
            trial.doubts.append(f"{red.node_id} is broken: {red.first_line}")
        elif _passes(run, trial.patch.with_name(f"without-{number}")):
            trial.kind, trial.failure = kind, red
            return "caught"
        else:
            trial.doubts.append(f"{red.node_id} is red without the mutant too: {red.first_line}")
    return "broken" if trial.doubts else "out of time" if queue else "survived"


def _until_red(tests: Sequence[str], out: Path, end_at: float, *arguments: str) -> list[ScenarioResult]:
    results: list[ScenarioResult] = []
    try:
        runs.run_listed(tests, [*arguments, "-x", f"--end-at={end_at}"], out, results.append)
    except Broken:
        if time.time() < end_at:
            raise
    return results


def _passes(run: GreenRun, out: Path) -> bool:
    """It was green when it was recorded, but the harness or the machine's load may have changed since."""
    results: list[ScenarioResult] = []
    runs.run_listed([run.test], [], out, results.append)
    return [result.status for result in results] == ["passed"]
