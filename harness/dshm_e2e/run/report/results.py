"""Allure's raw results, as they lie on disk."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from dshm_e2e.core.errors import Broken

NODE_ID = "_nodeid"
"""The label that holds pytest's name for a test. Allure hides those that begin with an underscore."""
REPEAT = ". Repeat with: "
RED = ("failed", "broken")

type Entry = dict[str, Any]
"""A test's result, a container of fixtures, a step or an attachment."""


def read(directory: Path, kind: str = "result") -> list[Entry]:
    return [_parsed(file) for file in sorted(directory.glob(f"*-{kind}.json"))]


def write(directory: Path, entry: Entry, kind: str = "result") -> None:
    (directory / f"{entry['uuid']}-{kind}.json").write_text(json.dumps(entry))


def node_id(result: Entry) -> str:
    return str(next((label["value"] for label in result["labels"] if label["name"] == NODE_ID), result["name"]))


def first_line(result: Entry) -> str:
    return str(result.get("statusDetails", {}).get("message", "")).partition("\n")[0]


def own_message(result: Entry) -> str:
    """What the failure itself said, without the line that the report put first."""
    message = str(result.get("statusDetails", {}).get("message", ""))
    return message.partition("\n\n")[2] if REPEAT in first_line(result) else message


def attachments(entry: Entry) -> Iterator[Entry]:
    """Its own, and those of its steps and fixtures."""
    yield from entry.get("attachments", ())
    for kind in ("steps", "befores", "afters"):
        for part in entry.get(kind, ()):
            yield from attachments(part)


def content(attachment: Entry, directory: Path) -> bytes:
    file = directory / Path(attachment["source"]).name
    try:
        return file.read_bytes()
    except OSError as error:
        raise Broken(f"Cannot read {file}: {error.strerror}. Copy the whole directory of its run.") from None


def _parsed(file: Path) -> Entry:
    try:
        return dict(json.loads(file.read_bytes()))
    except ValueError as error:
        raise Broken(f"{file} is damaged ({error}). Copy it again, or repeat its run.") from None
