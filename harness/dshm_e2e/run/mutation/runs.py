"""Finds the chosen tests of each kind, and records the lines of those that have none yet."""

import json
import shlex
import sys
import tempfile
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path

from dshm_e2e.core import Broken, toolchain
from dshm_e2e.run import subrun
from dshm_e2e.run.coverage import store
from dshm_e2e.run.coverage.line_map import GreenRun, name_of
from dshm_e2e.run.coverage.store import CoverageStore, CoveredRun
from dshm_e2e.run.report.scenario_result import ScenarioResult

_MAPPED = "passed when the map of lines was made"


def chosen(paths: Mapping[str, Sequence[Path]], for_pytest: Sequence[str]) -> dict[str, str]:
    """Each test's kind. pytest reads `testpaths` only if its arguments name no path."""
    places = {path.resolve(): kind for kind, some in paths.items() for path in some}
    with tempfile.TemporaryDirectory() as directory:
        listed = Path(directory, "tests.json")
        ours = ["--collect-only", "-qq", f"--list-to={listed}", f"-otestpaths={shlex.join(map(str, places))}"]
        done = toolchain.attempt([sys.executable, "-m", "dshm_e2e", "run", "-pno:cacheprovider", *ours, *for_pytest])
        if done.returncode:
            raise Broken(f"No test was chosen. Check the arguments for pytest.\n{done.stdout}".strip())
        tests = json.loads(listed.read_bytes())

    def kind_of(test: str) -> str:
        for place, kind in places.items():
            if store.file_of(test).resolve().is_relative_to(place):
                return kind
        raise Broken(f"{store.file_of(test)} is not among the {' or '.join(paths)}. Name a path inside those.")

    return {test: kind_of(test) for test in tests}


def run_listed(
    tests: Sequence[str], arguments: Sequence[str], out: Path, on_result: Callable[[ScenarioResult], object]
) -> None:
    """In their order."""
    with tempfile.TemporaryDirectory() as directory:
        (listed := Path(directory, "tests.json")).write_text(json.dumps(tests), encoding="utf-8")
        files = dict.fromkeys(str(store.file_of(test)) for test in tests)
        subrun.run([*arguments, f"--listed-in={listed}", *files], out, on_result=on_result)


def green(
    tests: Mapping[str, str],
    mapped: Mapping[str, GreenRun],
    coverage: CoverageStore,
    out: Path,
    jobs: int,
    tell: Callable[[str], object],
) -> dict[str, list[GreenRun]]:
    """By kind. A test that was red is recorded again, since what made it so may have been put right."""

    def recorded() -> dict[str, CoveredRun]:
        return {name_of(test): run for test, run in coverage.runs().items()}

    known = {name: run.status in ("passed", "skipped") for name, run in recorded().items()}
    if missing := [test for test in tests if not known.get(name_of(test), name_of(test) in mapped)]:
        tell(f"Recording the lines of {len(missing)} of {len(tests)} runs. Their report goes in {out}.")
        spread = [f"-n{min(jobs, len(missing))}", "--maxschedchunk=1"] if jobs > 1 else []
        try:
            arguments = [f"--coverage={coverage.root}", *spread]
            run_listed(missing, arguments, out, lambda result: tell(f"{result.status:7} {result.node_id}"))
        except Broken:
            # A run in which every test is skipped counts as none.
            if not recorded().keys() >= set(map(name_of, missing)):
                raise
    here, statuses = recorded(), Counter[str]()
    found: dict[str, list[GreenRun]] = {kind: [] for kind in tests.values()}
    for test, kind in tests.items():
        run = here.get(name_of(test)) or mapped.get(name_of(test))
        status = run.status if isinstance(run, CoveredRun) else _MAPPED if run else "not recorded"
        statuses[status] += 1
        if run and status in ("passed", _MAPPED):
            found[kind].append(GreenRun(test, run.seconds, run.lines))
    counted = ", ".join(f"{count} {status}" for status, count in statuses.items())
    if not any(found.values()):
        raise Broken(f"No chosen run is green without a mutant ({counted}). See {out / 'report.html'}.")
    tell(f"Runs without a mutant: {counted}. Only those that passed are used.")
    return found
