"""The kinds of run that a mutant meets."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from dshm_e2e.core import Broken, sources
from dshm_e2e.run.chaos import batch, impossible_steps
from dshm_e2e.run.chaos.schedule import Schedule
from dshm_e2e.run.report.run_file import Checkout
from dshm_e2e.run.sweep import journeys, runs
from dshm_e2e.run.sweep.record import SweepRecord, SweepSetup

WALKS, WALKS_SEED = 200, 1


def _sweep(directory: Path) -> list[Path]:
    """The pairs are kept while the journeys stay the same, since listing them again would give slightly others."""
    found = journeys.read()
    setup = SweepSetup(source=Checkout(), arguments=(), inputs=journeys.digest(found))
    record = SweepRecord(setup=setup, journeys=list(found))
    with suppress(Broken):
        record.pairs = earlier.pairs if (earlier := SweepRecord.read(directory)).setup == setup else []
    record.pairs = record.pairs or runs.Sweeper(record, found, directory, 1, partial(print, flush=True)).list_pairs()
    record.write(directory)
    runs.write_modules(record.chosen, found, directory / "cases")
    return [directory / "cases"]


def _walks(directory: Path) -> list[Path]:
    lacking = impossible_steps.on("local")
    drawn = (Schedule.draw_walk(WALKS_SEED, number).without(lacking) for number in range(1, WALKS + 1))
    return [batch.write_module(list(drawn), directory)]


KINDS: dict[str, Callable[[Path], Sequence[Path]]] = {
    "scenarios": lambda _: [sources.SCENARIOS],
    "sweep": _sweep,
    "walks": _walks,
}
"""By name, what returns the files or directories of a kind's tests.

It is given a directory of its own, which may not exist yet, for any module that it generates. A module whose text
stays the same keeps its recorded lines.
"""
