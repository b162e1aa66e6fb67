"""A benchmark, its readings, and how they are summed up."""

import math
import statistics
from collections.abc import Callable, Generator, Iterable
from contextlib import closing
from dataclasses import dataclass
from itertools import islice

MB = 1e6


@dataclass(frozen=True)
class Reading:
    ours: float
    baseline: float | None = None
    note: str = ""

    @property
    def value(self) -> float:
        return self.ours if self.baseline is None else self.ours / self.baseline


type Readings = Generator[Reading]
"""One for each repeat, for as long as they are asked for."""


@dataclass(frozen=True)
class Benchmark:
    name: str
    meaning: str
    unit: str
    """Of a reading's two sides."""
    at_most: float | None
    readings: Callable[[], Readings]

    def measure(self, repeats: int) -> "Measurement":
        with closing(self.readings()) as readings:
            return Measurement(self, list(islice(readings, repeats)))


@dataclass(frozen=True)
class Measurement:
    benchmark: Benchmark
    readings: list[Reading]

    @property
    def value(self) -> float:
        return statistics.median(reading.value for reading in self.readings)

    def __str__(self) -> str:
        benchmark, values = self.benchmark, [reading.value for reading in self.readings]
        sides = [[reading.ours for reading in self.readings]]
        sides += filter(None, [[reading.baseline for reading in self.readings if reading.baseline is not None]])
        medians = " ÷ ".join(f"{short(statistics.median(side))} {benchmark.unit}" for side in sides)
        parts = [f"{short(self.value)} = {medians}" if len(sides) > 1 else medians]
        if len(values) > 1:
            parts.append(f"{short(min(values))} to {short(max(values))} in {len(values)} repeats")
        if benchmark.at_most is not None:
            parts.append(f"target {benchmark.at_most:g} {'met' if self.value <= benchmark.at_most else 'MISSED'}")
        notes = self.readings[-1].note.splitlines()
        return "\n    ".join([f"{benchmark.name}: {'; '.join(parts)}", *notes])


def in_turns(ours: Callable[[], float], baseline: Callable[[], float], rounds: int) -> Reading:
    """The median of each side. They alternate, and a round that only warms them up comes first."""
    _, *pairs = ((ours(), baseline()) for _ in range(1 + rounds))
    our_values, baseline_values = zip(*pairs, strict=True)
    return Reading(statistics.median(our_values), statistics.median(baseline_values))


def short(number: float) -> str:
    """Three significant digits, and never an exponent for a large number."""
    return f"{number:.0f}" if abs(number) >= 100 else f"{number:.3g}"


def percentile(samples: Iterable[float], percent: int) -> float:
    """By nearest rank, so it is always one of the samples."""
    ordered = sorted(samples)
    return ordered[math.ceil(len(ordered) * percent / 100) - 1]
