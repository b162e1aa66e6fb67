"""Show one field bug: its scenario red with the bug, and green without."""

import argparse
from functools import partial
from pathlib import Path

from dshm_e2e.run import subrun
from dshm_e2e.run.field_bugs import catalog
from dshm_e2e.run.field_bugs.trial import UNPATCHED, try_bugs


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("dshm-e2e repro", description=__doc__, allow_abbrev=False)
    parser.add_argument("name", metavar="NAME", help="one of `dshm-e2e bugs --list`, or a patch file")
    parser.add_argument("--out", type=Path, default=Path("reports/bugs"), metavar="DIR", help="(default: %(default)s)")
    subrun.declare(parser)
    parsed = parser.parse_args(arguments)
    bug = catalog.find(parsed.name)

    tell = partial(print, flush=True)
    tell(f"Symptom:  {bug.symptom}\nCause:    {bug.cause}\nScenario: {bug.scenario}\n\nBuilding and running…")
    [trial] = try_bugs([bug], parsed.out, arguments=subrun.lane_arguments(parsed), jobs=parsed.jobs, tell=tell)
    for title, result, name in (("With the bug", trial.with_bug, bug.name), ("Without", trial.without, UNPATCHED)):
        print(f"\n{title}: {result.status.upper()}", *result.message.splitlines(), sep="\n  ")
        if (report := parsed.out / name / "report.html").exists():
            print(f"  Report: {report}")
    print(f"\n{bug.name} is caught." if trial.caught else f"\n{bug.name} is NOT caught. {trial.objection}")
    return 0 if trial.caught else 1
