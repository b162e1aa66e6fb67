"""How many cases each promise checked, excused and found breached: in one scenario, and in all."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from dshm_e2e.core import History
from dshm_e2e.core.judgement import Judgement

BREACH_EVENTS = 15


@dataclass
class CaseCounts:
    checked: int = 0
    excuses: list[str] = field(default_factory=list)
    breaches: list[tuple[str, str]] = field(default_factory=list)
    """How each is breached, and the lines of its events."""
    errors: list[str] = field(default_factory=list)

    @property
    def finding(self) -> str:
        """Only a promise that checked something is kept."""
        if self.breaches or self.errors:
            return "broken" if self.breaches else "could not be judged"
        return "kept" if self.checked else "only excused" if self.excuses else "nothing to check"

    @property
    def numbers(self) -> str:
        numbers = f"{self.checked} checked, {len(self.excuses)} excused, {len(self.breaches)} breached"
        return self.finding if self == CaseCounts() else numbers

    def __str__(self) -> str:
        return self.finding if self == CaseCounts() else f"{self.finding} ({self.numbers})"


type ByPromise = dict[str, CaseCounts]


def of(judgement: Judgement) -> ByPromise:
    began = judgement.history.began
    return {
        verdict.promise: CaseCounts(
            len(verdict.checked),
            [case.text for case in verdict.excused],
            [(case.text, History(case.events, began=began).text(BREACH_EVENTS)) for case in verdict.breached],
            [verdict.error] if verdict.error else [],
        )
        for verdict in judgement.verdicts
    }


def totals(scenarios: Iterable[ByPromise]) -> ByPromise:
    summed: ByPromise = {}
    for name, counts in (each for scenario in scenarios for each in scenario.items()):
        total = summed.setdefault(name, CaseCounts())
        total.checked += counts.checked
        total.excuses += counts.excuses
        total.breaches += counts.breaches
        total.errors += counts.errors
    return dict(sorted(summed.items()))


def print_totals(summed: ByPromise) -> None:
    for name, total in summed.items():
        print(f"{name:{max(map(len, summed))}}  {total}")
