"""Recorded lines on disk: a directory for each state of the source, and in it a file for each test."""

import functools
import os
from pathlib import Path
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, PlainSerializer, ValidationError

from dshm_e2e.core import Broken, cache
from dshm_e2e.run.coverage.product import ProductSource
from dshm_e2e.run.report.run_file import Checkout

type LineBits = Annotated[
    int, BeforeValidator(lambda given: int(given, 16) if isinstance(given, str) else given), PlainSerializer(hex)
]


class RecordedSource(BaseModel, frozen=True):
    version: Literal[1] = 1
    checkout: Checkout
    files: dict[str, str]
    """Their digests."""


class CoveredRun(BaseModel, frozen=True):
    version: Literal[1] = 1
    node_id: str
    test: str
    """The node id with its file's whole path, which names the test from any directory."""
    test_file: str
    """Its digest."""
    status: str
    seconds: float
    lines: dict[str, LineBits]
    """By file. Bit N is set if line N was reached."""


class CoverageStore:
    def __init__(self, directory: Path, source: ProductSource) -> None:
        self.root = directory
        self._source = source
        self._directory = directory / source.digest

    def create(self) -> None:
        self._write("source.json", RecordedSource(checkout=Checkout.of(), files=self._source.digests))

    def add(self, run: CoveredRun) -> None:
        self._write(f"runs/{cache.digest([run.test])[:16]}.json", run)

    def runs(self) -> dict[str, CoveredRun]:
        """By test, those that were recorded for this source and for their file as it is now."""
        digest = functools.cache(lambda file: cache.digest([file]) if file.is_file() else None)
        found = (_read(file, CoveredRun) for file in sorted(self._directory.glob("runs/*.json")))
        return {run.test: run for run in found if run.test_file == digest(file_of(run.test))}

    def _write(self, name: str, value: BaseModel) -> None:
        """Whole or not at all, since a run may be interrupted and workers write side by side."""
        file = self._directory / name
        try:
            file.parent.mkdir(parents=True, exist_ok=True)
            (partial := file.with_suffix(f".{os.getpid()}")).write_text(value.model_dump_json(), encoding="utf-8")
            partial.replace(file)
        except OSError as error:
            raise Broken(f"Cannot write to {file.parent}: {error.strerror}. Name another --coverage.") from None


def newest(directory: Path) -> tuple[RecordedSource, list[CoveredRun]] | None:
    """Of the recordings that have most runs, so that a quick try does not hide a whole one."""
    files = list(directory.glob("*/source.json"))
    if not files:
        return None
    best = max(files, key=lambda file: (len(list(file.parent.glob("runs/*.json"))), file.stat().st_mtime))
    return _read(best, RecordedSource), [_read(file, CoveredRun) for file in best.parent.glob("runs/*.json")]


def whole_name(file: Path, node_id: str) -> str:
    """A node id depends on where pytest was started, and may lack the file of a test that lies elsewhere."""
    return f"{file}::{node_id.partition('::')[2]}"


def file_of(test: str) -> Path:
    return Path(test.partition("::")[0])


def _read[Record: BaseModel](file: Path, kind: type[Record]) -> Record:
    try:
        return kind.model_validate_json(file.read_bytes())
    except ValidationError:
        raise Broken(f"{file} is damaged, or is not coverage of version 1. Delete it to record it again.") from None
