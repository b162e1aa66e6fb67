"""Measure speed and memory, each beside its baseline."""

import argparse
import json
import sys

from dshm_e2e.core.errors import Broken, Failed
from dshm_e2e.run import options
from dshm_e2e.run.bench import machine
from dshm_e2e.run.bench.catalog import FIGURES, OTHERS, RATIOS

REPEATS = 3


def main(arguments: list[str]) -> int:
    chosen = _parser().parse_args(arguments)
    names = dict.fromkeys(chosen.names or (FIGURES if chosen.all else (figure.name for figure in RATIOS)))
    words = sys.stderr if chosen.json else sys.stdout
    print(machine.described(), file=words, flush=True)
    values = {}
    for name in names:
        try:
            result = FIGURES[name].measure(chosen.repeats)
        except (Broken, Failed, OSError) as error:
            print(f"{name} could not be measured: {error}", file=sys.stderr, flush=True)
        else:
            values[name] = round(result.value, 4)
            print(result, file=words, flush=True)
    if chosen.json:
        print(json.dumps(values, indent=2))
    return 0 if len(values) == len(names) else 1


def _parser() -> argparse.ArgumentParser:
    lists = {"figures": RATIOS, "and, by name or with --all": OTHERS}
    parser = argparse.ArgumentParser(
        "dshm-e2e bench",
        description="Gives each figure's median and spread. Exits with 1 only if one could not be measured.",
        epilog="\n\n".join(
            "\n".join([f"{title}:", *(f"  {figure.name:20}{figure.meaning}" for figure in figures)])
            for title, figures in lists.items()
        ),
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("names", nargs="*", type=_name, metavar="NAME", help="the figures to measure (default: the first eight)")
    add("--all", action="store_true", help="measure every figure")
    add("--repeats", type=options.repeats, default=REPEATS, metavar="N", help="of each figure (default: %(default)s)")
    add("--json", action="store_true", help="print an object from names to medians; the rest goes to standard error")
    return parser


def _name(text: str) -> str:
    if text not in FIGURES:
        raise argparse.ArgumentTypeError(f"there is no figure {text!r}. Choose from {', '.join(FIGURES)}")
    return text
