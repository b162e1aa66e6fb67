"""Say which lanes can run here, and what the others need."""

import argparse

from dshm_e2e.run import options
from dshm_e2e.run.doctor import examine


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        "dshm-e2e doctor",
        description="Says which lanes can run here with these options. Exits with 1 if the one in --lane cannot.",
        allow_abbrev=False,
    )
    options.declare(parser.add_argument)
    return 0 if examine(options.Options.of(parser.parse_args(arguments))) else 1
