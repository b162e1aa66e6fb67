"""Put each field bug back, and show whether its scenario catches it."""

import argparse
import json
import sys
from functools import partial
from pathlib import Path

from rich.console import Console
from rich.table import Table
from rich.text import Text

from dshm_e2e.run import subrun
from dshm_e2e.run.field_bugs import catalog
from dshm_e2e.run.field_bugs.trial import Trial, try_bugs


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("dshm-e2e bugs", description=__doc__, allow_abbrev=False)
    parser.add_argument("names", nargs="*", metavar="NAME", help="a field bug, or a patch file (default: all)")
    parser.add_argument("--list", action="store_true", help="name the bugs, and run nothing")
    parser.add_argument("--json", action="store_true", help="print a list of objects in place of the matrix")
    parser.add_argument("--out", type=Path, default=Path("reports/bugs"), metavar="DIR", help="(default: %(default)s)")
    subrun.declare(parser)
    parsed = parser.parse_intermixed_args(arguments)
    bugs = list(dict.fromkeys(map(catalog.find, parsed.names or catalog.names())))
    if parsed.list:
        print("\n".join(f"{bug.name:26} {bug.symptom}" for bug in bugs))
        return 0

    tell = partial(print, file=sys.stderr, flush=True)
    tell(f"Running each scenario with its bug, and once without. The reports go in {parsed.out}.")
    trials = try_bugs(bugs, parsed.out, arguments=subrun.lane_arguments(parsed), jobs=parsed.jobs, tell=tell)
    if parsed.json:
        print(json.dumps([_as_object(trial) for trial in trials], indent=2))
    else:
        Console().print(_matrix(trials))
    return 0 if all(trial.caught for trial in trials) else 1


def _as_object(trial: Trial) -> dict[str, object]:
    bug = trial.bug
    return {
        "name": bug.name,
        "caught": trial.caught,
        "symptom": bug.symptom,
        "scenario": bug.scenario,
        "evidence": trial.evidence,
    }


def _matrix(trials: list[Trial]) -> Table:
    table = Table(box=None, caption=f"{sum(trial.caught for trial in trials)} of {len(trials)} caught")
    for heading in ("Bug", "With", "Without", "Caught"):
        table.add_column(heading, no_wrap=True)
    table.add_column("Evidence", overflow="fold")
    for trial in trials:
        caught = Text("yes", "green") if trial.caught else Text("NO", "bold red")
        table.add_row(Text(trial.bug.name), trial.with_bug.status, trial.without.status, caught, Text(trial.evidence))
    return table
