"""Run a saved schedule several times, and say how often it failed."""

from collections import Counter
from pathlib import Path
from typing import Annotated

from typer import Argument, BadParameter, Option

from dshm_e2e.run import option_values
from dshm_e2e.run.chaos import batch, scenario, schedule_file
from dshm_e2e.run.options import JOBS, JobsOption, LaneOption, Options, OutOption, PatchOption, option
from dshm_e2e.run.report import reserved_names

MAX_TIMES = 1000


def main(
    file: Annotated[Path, Argument(metavar="FILE", help="A schedule, as `dshm-e2e chaos` saves them.")],
    times: Annotated[int, option("N", "How often to run it.", option_values.count)] = 4,
    patch: PatchOption = None,
    only_print: Annotated[bool, Option("--print", help="Print it as a scenario, and run nothing.")] = False,
    out: OutOption = Path("reports/replay"),
    lane: LaneOption = "local",
    jobs: JobsOption = JOBS,
) -> int:
    if times > MAX_TIMES:
        raise BadParameter(f"--times may be at most {MAX_TIMES}")
    schedule = schedule_file.load(file)
    if only_print:
        print(scenario.as_text(schedule), end="")
        return 0

    reserved_names.reserve(out, *reserved_names.OF_CHAOS)
    arguments = Options(lane, patch=patch or []).as_arguments()
    done = batch.run([schedule] * times, out, arguments=arguments, jobs=jobs, stop=False)
    for each in done:
        if each.result.status != "passed":
            print(f"Run {each.number} is {each.result.status}: {each.result.first_line}")
    statuses = Counter(each.result.status for each in done)
    undecided = times - statuses["passed"] - statuses["failed"]
    print(f"It failed {statuses['failed']} of {times} times.")
    if undecided:
        print(f"{undecided} of the runs broke or did not run, and so say nothing.")
    batch.tell_faults(done)
    print(f"Report: {out / 'report.html'}")
    return 0 if statuses["passed"] == times else 1
