"""The `dshm-e2e` command."""

import argparse
import pkgutil
import signal
import sys
from importlib import import_module
from types import ModuleType

from dshm_e2e.core.errors import Broken
from dshm_e2e.run import commands, entry

VERBS = [module.name.replace("_", "-") for module in pkgutil.iter_modules(commands.__path__)]


def main() -> None:
    if not entry.IS_INSTALLED:
        sys.exit("dshm-e2e: the harness's libraries are missing. Install this package as dsh-mobile-rig[e2e].")
    words = sys.argv[1:]
    if not words or words[0] not in VERBS:
        _overview().parse_args(words or ["--help"])
    try:
        sys.exit(_command(words[0]).main(words[1:]))
    except Broken as error:
        sys.exit(f"dshm-e2e {words[0]}: {error}")
    except KeyboardInterrupt:
        sys.exit(128 + signal.SIGINT)


def _command(verb: str) -> ModuleType:
    """Imported on demand, so that no verb pays for the others' libraries."""
    return import_module(f"{commands.__name__}.{verb.replace('-', '_')}")


def _overview() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        "dshm-e2e", description="Breaks DSH Mobile on purpose and checks that its promises hold."
    )
    verbs = parser.add_subparsers(required=True, metavar="COMMAND")
    for verb in VERBS:
        verbs.add_parser(verb, help=str(_command(verb).__doc__).splitlines()[0])
    return parser
