"""The results of earlier runs, from which Allure draws trends and each test's history."""

import json
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

KEPT_RUNS = 10


def store_in(directory: Path, lane: str) -> Path:
    """A lane has trends of its own, since its durations and failures say little about another's."""
    return directory / f"trends-v1-{lane}.jsonl"


@contextmanager
def lent(store: Path, copy: Path) -> Iterator[None]:
    """Allure rewrites its file in place, so it works on a copy. What it adds is kept if the block succeeds."""
    _write(copy, _lines(store))
    yield
    newest = json.dumps(_thinned(json.loads(copy.read_bytes().splitlines()[-1])))
    fresh = store.with_name(f".{store.name}.{os.getpid()}")
    _write(fresh, [*_lines(store), newest][-KEPT_RUNS:])
    fresh.replace(store)


def _write(file: Path, lines: list[str]) -> None:
    file.write_text("".join(f"{line}\n" for line in lines), encoding="utf-8")


def _lines(store: Path) -> list[str]:
    """A damaged line must not cost a run its report."""
    text = store.read_text(encoding="utf-8-sig", errors="replace") if store.exists() else ""
    lines = [line for line in text.split("\n") if line.strip()]
    sound = list(filter(_is_run, lines))
    if sound != lines:
        print(f"{store} has damaged lines, which are left out of the trends.", file=sys.stderr)
    return sound


def _is_run(line: str) -> bool:
    try:
        return isinstance(json.loads(line)["testResults"], dict)
    except (ValueError, KeyError, TypeError):
        return False


def _thinned(run: dict[str, Any]) -> dict[str, Any]:
    """Every later report carries it twice."""
    for test in run["testResults"].values():
        test.update(labels=[], trace="", message=test.get("message", "").partition("\n")[0])
    return run
