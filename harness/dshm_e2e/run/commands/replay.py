"""Run a saved schedule several times, and say how often it failed."""

import argparse
from collections import Counter
from functools import partial
from pathlib import Path

from dshm_e2e.run import subrun
from dshm_e2e.run.chaos import schedule_file
from dshm_e2e.run.chaos.batch import Runner
from dshm_e2e.run.chaos.schedule import module
from dshm_e2e.run.report import ownership

MAX_TIMES = 1000


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser("dshm-e2e replay", description=__doc__, allow_abbrev=False)
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a schedule, as `dshm-e2e chaos` saves them")
    add("--times", type=subrun.count, default=4, metavar="N", help="(default: 4)")
    add("--patch", action="append", default=[], metavar="FILE", help="test the source with this patch")
    add("--print", action="store_true", help="print it as a scenario, and run nothing")
    add("--out", type=Path, default=Path("reports/replay"), metavar="DIR", help="(default: %(default)s)")
    subrun.declare(parser)
    parsed = parser.parse_args(arguments)
    if parsed.times > MAX_TIMES:
        parser.error(f"--times may be at most {MAX_TIMES}")
    schedule = schedule_file.load(parsed.file)
    if parsed.print:
        print(module([schedule.scenario("test_found_by_chaos")]), end="")
        return 0

    ownership.reserve(parsed.out, *ownership.OF_CHAOS)
    runner = Runner([*subrun.lane_arguments(parsed), *(f"--patch={patch}" for patch in parsed.patch)], parsed.jobs)
    results = runner.run([schedule] * parsed.times, parsed.out, stop=False, tell=partial(print, flush=True))
    for place, result in results.items():
        if result.status != "passed":
            print(f"Run {place + 1} is {result.status}: {result.first_line}")
    statuses = Counter(result.status for result in results.values())
    undecided = parsed.times - statuses["passed"] - statuses["failed"]
    print(f"It failed {statuses['failed']} of {parsed.times} times.")
    if undecided:
        print(f"{undecided} of the runs broke or did not run, and so say nothing.")
    print(f"Report: {parsed.out / 'report.html'}")
    return 0 if statuses["passed"] == parsed.times else 1
