"""What the trials came to, as text and as JSON."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from dshm_e2e.run.coverage.product import PARTS
from dshm_e2e.run.mutation.mutants import Mutant
from dshm_e2e.run.mutation.trial import MutantTrial


@dataclass(frozen=True)
class MutationSummary:
    seed: int
    source: str
    green_runs: Mapping[str, int]
    """By kind."""
    trials: Sequence[MutantTrial]
    repeat: Callable[[Mutant], str]

    @property
    def fates(self) -> Counter[str]:
        return Counter(trial.fate for trial in self.trials)

    def shares(self) -> dict[str, Any]:
        """A catch counts for the kind whose run failed first."""

        def share(trials: Sequence[MutantTrial], kind: str | None = None) -> dict[str, int]:
            return {"caught": sum(t.fate == "caught" and kind in (None, t.kind) for t in trials), "of": len(trials)}

        by_part = {part: [trial for trial in self.trials if trial.mutant.part == part] for part in PARTS}
        return {
            "overall": share(self.trials),
            "by_part": {part: share(trials) for part, trials in by_part.items() if trials},
            "by_kind": {kind: share(self.trials, kind) for kind in self.green_runs},
        }

    def as_object(self) -> dict[str, object]:
        about = {"version": 1, "seed": self.seed, "source": self.source, "green_runs": self.green_runs}
        return {**about, **self.shares(), "fates": self.fates, "mutants": list(map(self._as_object, self.trials))}

    def lines(self) -> Iterator[str]:
        for trial in self.trials:
            if trial.fate != "caught":
                yield from ("", in_a_line(trial), *trial.doubts, trial.mutant.patch.rstrip("\n"))
                yield f"Repeat it with: {self.repeat(trial.mutant)}"
        shares = self.shares()
        yield from ("", ", ".join(f"{count} {fate}" for fate, count in self.fates.items()))
        for name, share in {"Caught": shares["overall"], **shares["by_part"], **shares["by_kind"]}.items():
            yield f"{name:10} {share['caught']:3} of {share['of']:<3} {100 * share['caught'] // share['of']:3}%"

    def _as_object(self, trial: MutantTrial) -> dict[str, object]:
        mutant, failure = trial.mutant, trial.failure
        caught_by = failure and {"kind": trial.kind, "test": failure.node_id, "headline": failure.headline}
        return {
            **{name: getattr(mutant, name) for name in ("name", "part", "file", "line", "what")},
            **{name: getattr(trial, name) for name in ("fate", "reaching", "passed", "seconds", "doubts")},
            "caught_by": caught_by,
            "patch": str(trial.patch),
            "diff": mutant.patch,
            "repeat": failure.repeat if failure else self.repeat(mutant),
        }


def in_a_line(trial: MutantTrial) -> str:
    mutant = trial.mutant
    how = f" by {trial.failure.node_id}" if trial.failure else ""
    how += f" ({trial.passed} of {trial.reaching} runs passed, {trial.seconds:.0f} s)" if trial.reaching else ""
    place = f"{mutant.file}:{mutant.line}" if mutant.line else mutant.file
    return f"{mutant.name}, {mutant.what} at {place}: {trial.fate}{how}"
