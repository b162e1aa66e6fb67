"""Which runs a mutant meets, and which of them first."""

import operator
from collections.abc import Iterator, Mapping, Sequence
from functools import reduce

from dshm_e2e.run.coverage.line_map import GreenRun
from dshm_e2e.run.mutation.mutants import Mutant

SHORTEST_S = 1.0


def to_meet(mutant: Mutant, runs: Mapping[str, Sequence[GreenRun]], limit_s: float) -> list[tuple[str, GreenRun]]:
    """Those that reach it, each with its kind. The kinds take turns, so that each gets as much time as another."""
    timed = []
    for kind, some in runs.items():
        reaching = [run for run in some if any(run.lines.get(file, 0) & bits for file, bits in mutant.lines.items())]
        spent = 0.0
        for run in _varied(reaching, mutant.file, limit_s):
            timed.append((spent, kind, run))
            spent += run.seconds
    return [(kind, run) for _, kind, run in sorted(timed, key=operator.itemgetter(0))]


def _varied(runs: Sequence[GreenRun], file: str, limit_s: float) -> Iterator[GreenRun]:
    """Next is the run that adds most lines for its time. The mutant's file weighs as much as all files together."""
    left = sorted(runs, key=lambda run: (run.seconds, run.test))
    unseen: dict[str, int] = {}
    while left and limit_s > 0:
        if not any(unseen.values()):
            names = {name for run in left for name in run.lines}
            unseen = {name: reduce(operator.or_, (run.lines.get(name, 0) for run in left)) for name in names}
        # Most lines are reached on the way to something else, so runs that work in the file stay ahead.
        unseen[file] = unseen.get(file, 0) or reduce(operator.or_, (run.lines.get(file, 0) for run in left))
        near, anywhere = unseen[file], sum(bits.bit_count() for bits in unseen.values())
        gains = [
            (run.lines.get(file, 0) & near).bit_count() / (near.bit_count() or 1)
            + sum((bits & unseen[name]).bit_count() for name, bits in run.lines.items()) / anywhere
            for run in left
        ]
        best = left.pop(max(range(len(left)), key=lambda at: gains[at] / max(left[at].seconds, SHORTEST_S)))
        unseen = {name: bits & ~best.lines.get(name, 0) for name, bits in unseen.items()}
        limit_s -= max(best.seconds, SHORTEST_S)
        yield best
    yield from left
