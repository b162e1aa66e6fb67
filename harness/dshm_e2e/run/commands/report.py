"""Merge the shards of one run into one report."""

import argparse
from collections import Counter
from pathlib import Path

from dshm_e2e.core.errors import Broken
from dshm_e2e.run.report import shards
from dshm_e2e.run.report.directory import ReportDirectory


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        "dshm-e2e report",
        description="Merges the shards of `dshm-e2e run --splits N --group K`, and exits as the whole run would have.",
        allow_abbrev=False,
    )
    parser.add_argument("shards", nargs="+", type=Path, metavar="DIR", help="the --out of a shard")
    parser.add_argument("--out", type=Path, metavar="DIR", help="where the report goes (default: reports/latest)")
    parsed = parser.parse_intermixed_args(arguments)
    if parsed.out and parsed.out.resolve() in map(Path.resolve, parsed.shards):
        raise Broken(f"{parsed.out} is one of the shards, whose results would be lost. Name another --out.")
    parts = [shards.Part.read(directory) for directory in parsed.shards]
    shards.check(parts)

    target = ReportDirectory(parsed.out, Path("reports"))
    target.claim()
    record = shards.merge(parts, target)
    statuses = Counter(test["status"] for part in parts for test in part.tests)
    print(", ".join(f"{count} {status}" for status, count in statuses.most_common()) or "No scenario ran.")
    print(f"Report: {target.publish() / target.html.name}")
    return record.exit_status
