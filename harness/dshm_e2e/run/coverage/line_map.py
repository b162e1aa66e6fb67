"""The lines that each of our runs reached when it was last recorded, in one file that comes with the source.

Recording every run takes hours, so the lines are carried over to a source that has changed since. They only choose the
runs that a mutant meets: a stale line can lose a catch, but cannot make one up.
"""

import difflib
import lzma
import zlib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

from dshm_e2e.core import Broken, sources
from dshm_e2e.run.coverage.product import ProductSource
from dshm_e2e.run.coverage.store import LineBits

FILE = sources.SCENARIOS / "reached_lines.json.xz"


@dataclass(frozen=True)
class GreenRun:
    test: str
    """Its node id, with its file's whole path."""
    seconds: float
    lines: Mapping[str, int]
    """By file. Bit N is set if line N was reached."""


def name_of(test: str) -> str:
    """Without its file, since the sweep and the walks write theirs anew."""
    return test.rpartition("::")[2]


class LineMap(BaseModel, frozen=True):
    version: Literal[1] = 1
    files: dict[str, list[int]] = {}
    """A checksum of each line."""
    runs: dict[str, tuple[float, list[LineBits]]] = {}
    """By name: its seconds, and its lines in the order of `files`."""

    @classmethod
    def of(cls, source: ProductSource, runs: Iterable[GreenRun]) -> Self:
        rows = {name_of(run.test): (run.seconds, [run.lines.get(file, 0) for file in source.files]) for run in runs}
        return cls(files={name: _sums(text) for name, text in source.files.items()}, runs=dict(sorted(rows.items())))

    @classmethod
    def read(cls, file: Path) -> Self:
        try:
            return cls.model_validate_json(lzma.decompress(file.read_bytes()))
        except FileNotFoundError:
            return cls()
        except (lzma.LZMAError, ValidationError):
            raise Broken(f"{file} is damaged, or is not of version 1. Restore it with git, or delete it.") from None

    def write(self, file: Path) -> None:
        (draft := file.with_suffix(".new")).write_bytes(lzma.compress(self.model_dump_json().encode()))
        draft.replace(file)

    def carried_to(self, source: ProductSource) -> dict[str, GreenRun]:
        """By name, which also stands for the test. Every run may reach a new file."""
        carriers = {name: _carrier(self.files.get(name, []), _sums(text)) for name, text in source.files.items()}
        found = {}
        for name, (seconds, row) in self.runs.items():
            then = dict(zip(self.files, row, strict=True))
            lines = {file: bits for file, carry in carriers.items() if (bits := carry(then.get(file, 1)))}
            found[name] = GreenRun(name, seconds, lines)
        return found


def _sums(text: bytes) -> list[int]:
    return [zlib.crc32(line) for line in text.split(b"\n")]


def _carrier(old: Sequence[int], new: Sequence[int]) -> Callable[[int], int]:
    """A changed line may be reached by any run that reached its file."""
    blocks = difflib.SequenceMatcher(None, old, new, autojunk=False).get_matching_blocks()
    masks = [(start, new_start, (2 << size) - 2) for start, new_start, size in blocks]
    changed = (2 << len(new)) - 2 - sum(mask << new_start for _, new_start, mask in masks)
    return lambda bits: bits and changed | sum((bits >> start & mask) << new_start for start, new_start, mask in masks)
