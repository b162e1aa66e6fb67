"""Measure speed and memory, each beside its baseline.

Gives each figure's median and spread. Exits with 1 only if one could not be measured.
"""

import json
import sys
from typing import Annotated

from typer import Argument, BadParameter, Option

from dshm_e2e.core import Broken, Failed, platforms
from dshm_e2e.run import option_values
from dshm_e2e.run.bench import machine
from dshm_e2e.run.bench.catalog import BENCHMARKS, OTHERS, RATIOS
from dshm_e2e.run.options import option

# typer does not wrap a paragraph that begins with \b.
EPILOG = "\n\n".join(
    "\n".join(["\b", title, *(f"  {each.name:20}{each.meaning}" for each in benchmarks)])
    for title, benchmarks in (("Figures:", RATIOS), ("And, by name or with --all:", OTHERS))
)


def _name(text: str) -> str:
    if text not in BENCHMARKS:
        raise BadParameter(f"there is no figure {text!r}. Choose from {', '.join(BENCHMARKS)}")
    return text


def main(
    names: Annotated[
        list[str] | None,
        Argument(metavar="NAME", help="Measure only these.", parser=_name, autocompletion=lambda: BENCHMARKS),
    ] = None,
    every: Annotated[bool, Option("--all", help="Measure every figure, and not only the first eight.")] = False,
    repeats: Annotated[int, option("N", "Of each figure.", option_values.repeats)] = 3,
    as_json: Annotated[bool, Option("--json", help="Print names and medians; the rest goes to stderr.")] = False,
) -> int:
    if obstacle := platforms.obstacle_outside_linux("Measuring the processes"):
        raise Broken(obstacle)
    chosen = dict.fromkeys(names or (BENCHMARKS if every else (each.name for each in RATIOS)))
    words = sys.stderr if as_json else sys.stdout
    print(machine.described(), file=words, flush=True)
    values = {}
    for name in chosen:
        try:
            result = BENCHMARKS[name].measure(repeats)
        except (Broken, Failed, OSError) as error:
            print(f"{name} could not be measured: {error}", file=sys.stderr, flush=True)
        else:
            values[name] = round(result.value, 4)
            print(result, file=words, flush=True)
    if as_json:
        print(json.dumps(values, indent=2))
    return 0 if len(values) == len(chosen) else 1
