"""Run the scenarios and write a report."""

import argparse
import shlex

import pytest

from dshm_e2e.core import sources
from dshm_e2e.run import options


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        "dshm-e2e run",
        description="Runs the scenarios and writes a report.",
        epilog="Every other argument goes to pytest: -k NAME, -m core, -n 2, --pdb, a path.",
        allow_abbrev=False,
    )
    options.declare(parser.add_argument)
    ours, theirs = parser.parse_known_args(arguments)
    defaults = ["--scenario-report", "--rootdir=.", f"--override-ini=testpaths={shlex.quote(str(sources.SCENARIOS))}"]
    # Two directories of scenarios may hold modules of one name.
    defaults.append("--import-mode=importlib")
    return pytest.main([*defaults, "--tb=short", "-v", "-ra", *options.Options.of(ours).as_arguments(), *theirs])
