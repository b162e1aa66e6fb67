"""Make seeded small changes to app, plugin and relay, and show the share that the runs catch.

Every other argument goes to pytest and narrows the runs: -k NAME, -m core, a path.
"""

import json
import secrets
import shlex
from collections.abc import Iterator
from concurrent.futures import Executor, ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from dshm_e2e.core import Broken
from dshm_e2e.run import option_values, subrun
from dshm_e2e.run.coverage import line_map
from dshm_e2e.run.coverage.line_map import LineMap
from dshm_e2e.run.coverage.product import PARTS, ProductSource
from dshm_e2e.run.coverage.store import CoverageStore
from dshm_e2e.run.mutation import building, mutants, order, patches, runs, summary
from dshm_e2e.run.mutation.kinds import KINDS
from dshm_e2e.run.mutation.mutants import Mutant, MutantDraw
from dshm_e2e.run.mutation.trial import MutantTrial, try_mutant
from dshm_e2e.run.options import JOBS, JobsOption, OutOption, PytestArguments, option
from dshm_e2e.run.patching import SourceTree
from dshm_e2e.run.report import reserved_names

tell = partial(print, flush=True)


def main(
    for_pytest: PytestArguments = None,
    count: Annotated[int, option("N", "How many mutants.", option_values.count)] = 30,
    seed: Annotated[int | None, option("N", "Fixes the mutants (default: any).")] = None,
    only: Annotated[list[str] | None, option("NAME", "Try just this mutant of the seed, such as app-3.")] = None,
    patch: Annotated[list[Path] | None, option("FILE", "Try this patch, or a directory's, as a mutant.")] = None,
    record: Annotated[bool, Option("--record", help="Try no mutant, and renew the map of lines.")] = False,
    kind: Annotated[list[str] | None, option("|".join(KINDS), "Use just this kind of run.")] = None,
    limit: Annotated[int, option("SECONDS", "The time for one mutant's runs.", option_values.count)] = 300,
    coverage: Annotated[Path | None, option("DIR", "The recorded lines (default: coverage in --out).")] = None,
    json_file: Annotated[Path | None, Option("--json", metavar="FILE", help="Write the results here too.")] = None,
    out: OutOption = Path("reports/mutate"),
    jobs: JobsOption = JOBS,
) -> int:
    if unknown := set(kind or ()) - KINDS.keys():
        raise BadParameter(f"There is no kind of run called {min(unknown)!r}. Choose from {', '.join(KINDS)}")
    if only and seed is None:
        raise BadParameter("--only names a mutant of one seed. Add --seed")
    seed = secrets.randbelow(10**6) if seed is None else seed
    source = ProductSource.of(SourceTree())
    draws = {part: MutantDraw(source, part, seed) for part in PARTS}
    named = [_named(name, draws) for name in dict.fromkeys(only or ())]
    named += patches.as_mutants(patch, source) if patch else []
    same = [f"--seed={seed}", f"--out={out}", f"--limit={limit}", *(f"--kind={each}" for each in kind or ())]
    same += [*([f"--coverage={coverage}"] if coverage else []), *(for_pytest or ())]

    out = out.absolute()
    directory = out / f"seed-{seed}"
    reserved_names.reserve(out, directory.name, "recording", *KINDS)
    if json_file and (json_file.is_dir() or not json_file.parent.is_dir()):
        raise BadParameter(f"--json cannot write {json_file}. Name a file in a directory that exists")
    tell(f"Seed {seed}. The patches and their reports go in {directory}.")
    tests = runs.chosen({name: KINDS[name](out / name) for name in kind or KINDS}, for_pytest or ())
    store = CoverageStore((coverage or out / "coverage").absolute(), source)
    mapped = LineMap.read(line_map.FILE).carried_to(source)
    green = runs.green(tests, {} if record else mapped, store, out / "recording", jobs, tell)
    if record:
        others = mapped.keys() - map(line_map.name_of, tests) if kind or for_pytest else ()
        kept = [*(mapped[name] for name in others), *(run for some in green.values() for run in some)]
        LineMap.of(source, kept).write(line_map.FILE)
        tell(f"{line_map.FILE} now holds the lines of {len(kept)} runs.")
        return 0

    def attempt(mutant: Mutant) -> MutantTrial:
        _require_unchanged(source)
        trial = try_mutant(mutant, building.patch_file(directory, mutant), order.to_meet(mutant, green, limit), limit)
        tell(summary.in_a_line(trial))
        return trial

    with _pool(jobs) as pool:
        # All are compiled first, so that no compiler competes with a run whose timing matters.
        sound = partial(building.first_that_compile, directory=directory, pool=pool, tell=tell)
        wanted = [(named, len(named))] if named else [(draws[part], n) for part, n in mutants.counts(count).items()]
        drawn = [mutant for candidates, n in wanted for mutant in sound(iter(candidates), n)]
        if not drawn:
            raise Broken("None of these mutants compiles. Name another.")
        trials = list(pool.map(attempt, drawn))
    _require_unchanged(source)

    def repeat(mutant: Mutant) -> str:
        which = f"--only={mutant.name}" if mutant.line else f"--patch={building.patch_file(directory, mutant)}"
        return shlex.join(["dshm-e2e", "mutate", which, *same])

    result = summary.MutationSummary(seed, source.digest, {k: len(some) for k, some in green.items()}, trials, repeat)
    tell("\n".join(result.lines()))
    if json_file:
        json_file.write_text(json.dumps(result.as_object(), indent=2) + "\n", encoding="utf-8")
    return 0


def _named(name: str, draws: dict[str, MutantDraw]) -> Mutant:
    part, _, number = name.partition("-")
    if not (part in draws and number.isdecimal() and 1 <= int(number) <= len(draws[part])):
        known = ", ".join(f"{part}-1 to {part}-{len(draw)}" for part, draw in draws.items())
        raise BadParameter(f"There is no mutant called {name!r}. Choose from {known}")
    return draws[part].numbered(int(number))


def _require_unchanged(source: ProductSource) -> None:
    """Each run reads the source afresh."""
    if ProductSource.of(SourceTree()).digest != source.digest:
        raise Broken("The product's source changed during the measurement. Start it again.")


@contextmanager
def _pool(jobs: int) -> Iterator[Executor]:
    pool = ThreadPoolExecutor(jobs)
    try:
        yield pool
    finally:
        pool.shutdown(wait=False, cancel_futures=True)
        subrun.end_all()
