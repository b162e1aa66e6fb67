"""Allure's raw results, as they lie on disk."""

import json
from collections.abc import Collection, Iterator
from pathlib import Path
from typing import Any

from dshm_e2e.core import Broken

RED = ("failed", "broken")

type Entry = dict[str, Any]
"""A test's result, a container of fixtures, a step or an attachment."""


def read(directory: Path, kind: str = "result") -> list[Entry]:
    return [read_file(file) for file in sorted(directory.glob(f"*-{kind}.json"))]


def write(directory: Path, entry: Entry, kind: str = "result") -> None:
    (directory / f"{entry['uuid']}-{kind}.json").write_text(json.dumps(entry))


def attachments(entry: Entry) -> list[Entry]:
    """Its own, and those of its steps and fixtures."""
    return [attachment for holder in _within(entry) for attachment in holder.get("attachments", ())]


def detach(entry: Entry, names: Collection[str]) -> list[Entry]:
    found = [attachment for attachment in attachments(entry) if attachment["name"] in names]
    for holder in _within(entry):
        holder["attachments"] = [each for each in holder.get("attachments", ()) if each not in found]
    return found


def _within(entry: Entry) -> Iterator[Entry]:
    yield entry
    for kind in ("steps", "befores", "afters"):
        for part in entry.get(kind, ()):
            yield from _within(part)


def content(attachment: Entry, directory: Path) -> bytes:
    file = directory / Path(attachment["source"]).name
    try:
        return file.read_bytes()
    except OSError as error:
        raise Broken(f"Cannot read {file}: {error.strerror}. Copy the whole directory of its run.") from None


def read_file(file: Path) -> Entry:
    try:
        return dict(json.loads(file.read_bytes()))
    except ValueError as error:
        raise Broken(f"{file} is damaged ({error}). Copy it again, or repeat its run.") from None
