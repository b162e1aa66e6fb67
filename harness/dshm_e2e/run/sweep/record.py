"""`sweep.json`: a sweep's pairs, and what has become of each so far."""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

from dshm_e2e.core import Broken
from dshm_e2e.run.options import Options
from dshm_e2e.run.report.run_file import Checkout, Shard
from dshm_e2e.run.sweep.journeys import JourneyText, digest
from dshm_e2e.run.sweep.pairs import Pair

FILE_NAME = "sweep.json"

type Status = Literal["passed", "failed", "broken", "missed", "skipped"]

# What differs between two failures with one cause: titles and texts, markers, ids and numbers.
_PARTICULAR = re.compile(r"“[^”]*”|'[^']*'|\[.*\]|Page\(.*|task-\w+|\S*\d\S*")


class PairResult(BaseModel, frozen=True):
    status: Status
    struck: bool = False
    message: str = ""
    promise: str = ""
    """The first that it broke."""
    batch: str = ""
    """The directory of its run."""

    @property
    def is_red(self) -> bool:
        return self.status in ("failed", "broken")

    @property
    def cause(self) -> str:
        lines = self.message.splitlines() or [""]
        line = next((line for line in lines if self.promise and f'"{self.promise}" is broken' in line), lines[0])
        return f"{self.status}: {_PARTICULAR.sub('…', line.removeprefix('With every fault healed: '))}"


class SweepSetup(BaseModel, frozen=True):
    """A sweep goes on from an interrupted one only if all of this is the same."""

    source: Checkout
    arguments: tuple[str, ...]
    inputs: str
    """A digest of the journeys and the patches."""
    only: tuple[str, ...] = ()
    sample: int | None = None
    seed: int = 0
    shard: Shard = Shard()

    @classmethod
    def of(cls, chosen: Options, found: Mapping[str, JourneyText]) -> Self:
        """That of a whole sweep."""
        arguments = replace(chosen, out=None, photo=None, repeat=None, upgrade_from=None).as_arguments()
        inputs = digest(found, *chosen.patch, *filter(None, [chosen.apk, chosen.profile]))
        return cls(source=Checkout.of(), arguments=tuple(arguments), inputs=inputs)


class SweepRecord(BaseModel):
    version: Literal[1] = 1
    setup: SweepSetup
    journeys: list[str]
    pairs: list[Pair] = []
    """All that the journeys' points give."""
    results: dict[str, PairResult] = {}
    """By the pair's id. A journey's own is under its name."""
    finished: bool = False

    @classmethod
    def read(cls, directory: Path) -> Self:
        file = directory / FILE_NAME
        try:
            return cls.model_validate_json(file.read_bytes())
        except OSError:
            raise Broken(f"{directory} holds no sweep: it has no {FILE_NAME}. Name a sweep's --out.") from None
        except ValidationError:
            raise Broken(f"{file} is damaged, or from another version of dshm-e2e. Repeat its sweep.") from None

    @classmethod
    def resumed_or_new(cls, directory: Path, setup: SweepSetup, names: Iterable[str]) -> Self:
        with suppress(Broken):
            if not (earlier := cls.read(directory)).finished and earlier.setup == setup:
                return earlier
        return cls(setup=setup, journeys=list(names))

    @classmethod
    def merged(cls, directories: Sequence[Path]) -> Self:
        records = sorted(map(cls.read, directories), key=lambda record: record.setup.shard.number)
        setups = {record.setup.model_copy(update={"shard": Shard()}) for record in records}
        wanted = [Shard(number=number, of=len(records)) for number in range(1, len(records) + 1)]
        if len(setups) > 1:
            raise Broken("These sweeps differ in their source or their options, so they are not shards of one.")
        if [record.setup.shard for record in records] != wanted or not all(record.finished for record in records):
            have = ", ".join(f"{r.setup.shard.number} of {r.setup.shard.of}" for r in records if r.finished)
            raise Broken(f"The finished shards are {have or 'none'}. Name the directory of each shard once.")
        # Of a journey's own results a red one counts, and of each case the pair that its shard ran.
        results = sorted((each for record in records for each in record.results.items()), key=lambda e: e[1].is_red)
        pairs = [*(p for record in records for p in record.chosen), *(p for record in records for p in record.pairs)]
        pairs = _firsts(pairs, lambda pair: pair.id)
        return cls(setup=setups.pop(), journeys=records[0].journeys, pairs=pairs, results=dict(results), finished=True)

    def write(self, directory: Path) -> None:
        (draft := directory / f"{FILE_NAME}.new").write_text(self.model_dump_json(indent=1), encoding="utf-8")
        draft.replace(directory / FILE_NAME)

    @property
    def cases(self) -> list[Pair]:
        """The first pair of each."""
        return _firsts(self.pairs, lambda pair: pair.case)

    @property
    def chosen(self) -> list[Pair]:
        """In a seeded order, so that the first results are of every kind."""
        setup = self.setup
        sample = sorted(self.cases, key=lambda pair: pair.rank(setup.seed))[: setup.sample]
        return [pair for pair in sample if pair.rank("shard") % setup.shard.of == setup.shard.number - 1]

    def counts(self) -> dict[str, int]:
        """`failed` and `broken` include journeys that are red with no fault."""
        of_pairs = [self.results[pair.id] for pair in self.pairs if pair.id in self.results]
        statuses = Counter(result.status for result in of_pairs)
        red = Counter(result.status for result in self.results.values() if result.is_red)
        return {
            "pairs": len(self.pairs),
            "same": len(self.pairs) - len(self.cases),
            "run": len(of_pairs) - statuses["skipped"],
            "struck": sum(result.struck for result in of_pairs),
            "passed": statuses["passed"],
            "failed": red["failed"],
            "broken": red["broken"],
            "missed": statuses["missed"],
            "skipped": statuses["skipped"],
        }

    @property
    def is_green(self) -> bool:
        """One in which no fault struck has shown nothing. A shard that got no case leaves that to the others."""
        counts, is_plain = self.counts(), bool(self.pairs) and not any(pair.fault for pair in self.pairs)
        is_empty_shard = self.setup.shard.of > 1 and bool(self.cases) and not self.chosen
        is_red = counts["failed"] or counts["broken"]
        return self.finished and not is_red and (counts["struck"] > 0 or is_plain or is_empty_shard)

    def summary(self) -> str:
        counts = self.counts()
        others = (f", {counts[name]} {name}" for name in ("failed", "broken", "missed", "skipped") if counts[name])
        return (
            f"{counts['run']} of {len(self.cases)} cases ran, and the fault struck in {counts['struck']}: "
            f"{counts['passed']} passed{''.join(others)}. {counts['same']} more pairs are the same as one of the cases."
        )

    def causes(self) -> list[list[Pair]]:
        """The red ones in groups, the largest first."""
        groups = defaultdict(list)
        for pair in [*(Pair(journey=name) for name in self.journeys), *(each for each in self.pairs if each.fault)]:
            if (result := self.results.get(pair.id)) and result.is_red:
                groups[result.cause].append(pair)
        return sorted(groups.values(), key=len, reverse=True)


def _firsts(pairs: Sequence[Pair], key: Callable[[Pair], str]) -> list[Pair]:
    found: dict[str, Pair] = {}
    for pair in pairs:
        found.setdefault(key(pair), pair)
    return list(found.values())
