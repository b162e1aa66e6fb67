"""Judge saved histories again, with no stack and no phone.

It exits with 1 if a promise is broken, and otherwise with 2 if a history could not be judged.
"""

import textwrap
from pathlib import Path
from typing import Annotated

from typer import Argument

from dshm_e2e.core import Broken, history_file, promises
from dshm_e2e.core.judgement import Judgement
from dshm_e2e.mobile import catalog
from dshm_e2e.run.report import counts


def main(
    paths: Annotated[list[Path], Argument(metavar="DIR", help="A run's or a release's directory, or one history.")],
) -> int:
    files = {file.resolve(): file for path in paths for file in _histories(path)}.values()
    catalog.load()
    judged, unreadable = [], 0
    for file in files:
        try:
            judged.append(_judge(file))
        except Broken as error:
            unreadable += 1
            print(f"{error}\n")
    totals = counts.totals(judged)
    counts.print_totals(totals)
    breached = sum(any(each.breaches for each in scenario.values()) for scenario in judged)
    unjudged = unreadable + sum(any(each.errors for each in scenario.values()) for scenario in judged)
    print(f"Histories: {len(files)} in all, {breached} with a breach, {unjudged} that could not be judged.")
    return 1 if breached else 2 if unjudged else 0


def _histories(path: Path) -> list[Path]:
    pattern = f"*{history_file.SUFFIX}"
    found = [path] if path.is_file() else [*path.glob(f"{history_file.DIRECTORY}/{pattern}")] or [*path.glob(pattern)]
    if not found:
        raise Broken(f"There is no saved history in {path}. Name a run's directory, such as reports/latest.")
    return sorted(found)


def _judge(file: Path) -> counts.ByPromise:
    scenario, history, failed_step = history_file.load(file)
    judgement = Judgement(history, promises.judge(history), steps_passed=failed_step is None)
    found = counts.of(judgement)
    lines = [] if judgement.steps_passed else [f"A step of its own failed: {failed_step}"]
    lines += [f'"{name}" is broken: {how}\n{events}'.strip() for name in found for how, events in found[name].breaches]
    if lines := lines + judgement.errors():
        print(f"{scenario} ({file})", textwrap.indent("\n".join(lines), "  "), "", sep="\n")
    return found
