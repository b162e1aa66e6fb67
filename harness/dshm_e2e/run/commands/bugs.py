"""Put each field bug back, and show whether its scenario catches it.

A NAME is a field bug or a patch file. With none, all are tried.
"""

import json
import sys
from functools import partial
from pathlib import Path
from typing import Annotated

from rich.console import Console
from rich.table import Table
from rich.text import Text
from typer import Argument, Option

from dshm_e2e.run.field_bugs import catalog
from dshm_e2e.run.field_bugs.trial import Trial, try_bugs
from dshm_e2e.run.options import JOBS, JobsOption, LaneOption, Options, OutOption


def main(
    names: Annotated[list[str] | None, Argument(metavar="NAME", autocompletion=catalog.names)] = None,
    only_list: Annotated[bool, Option("--list", help="Name the bugs, and run nothing.")] = False,
    as_json: Annotated[bool, Option("--json", help="Print a list of objects in place of the matrix.")] = False,
    out: OutOption = Path("reports/bugs"),
    lane: LaneOption = "local",
    jobs: JobsOption = JOBS,
) -> int:
    bugs = list(dict.fromkeys(map(catalog.find, names or catalog.names())))
    if only_list:
        print("\n".join(f"{bug.name:26} {bug.symptom}" for bug in bugs))
        return 0

    tell = partial(print, file=sys.stderr, flush=True)
    tell(f"Running each scenario with its bug, and once without. The reports go in {out}.")
    trials = try_bugs(bugs, out, arguments=Options(lane).as_arguments(), jobs=jobs, tell=tell)
    if as_json:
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
