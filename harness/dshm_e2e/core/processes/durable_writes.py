"""The durable writes of running processes, seen through a preloaded library. Each ends in the sync of a file."""

import os
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

from dshm_e2e.core import platforms
from dshm_e2e.core.processes import preloading
from dshm_e2e.core.processes.write_traps import Target, WriteTraps

SOURCE = Path(__file__).with_suffix(".c")
# A file that is to be renamed to NAME: `NAME.new`, `NAME.tmp`, or `.NAME.` and what mkstemp adds.
DRAFT = re.compile(r"([^/]+)\.(?:new|tmp)$|(?<![^/])\.([^/]+)\.\w{8}$")
RANDOM_ID = re.compile(r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9a-f]{16,}")


def library() -> Path:
    return preloading.built(SOURCE)


@dataclass(frozen=True)
class WatchedDirectory:
    path: Path
    start: str = ""
    """A regular expression. Only paths in the directory that start so are watched, and their names leave that out."""
    label: str = ""
    """What their names start with instead."""


class DurableWrites:
    """Those of every process which was started with its `env`."""

    def __init__(self, directory: Path, *watched: WatchedDirectory) -> None:
        """It keeps its own files in `directory`."""
        self._directory = directory
        self._watched = {str(each.path.resolve()): each for each in watched}
        (directory / "synced").touch()
        self.traps = WriteTraps(directory / "address", self.target)

    def env(self, others: Mapping[str, str]) -> dict[str, str]:
        """Adds to an environment, which may preload libraries of its own."""
        if not platforms.is_linux():
            return dict(others)
        return {
            **others,
            "LD_PRELOAD": f"{others.get('LD_PRELOAD', '')} {library()}".strip(),
            "DSHM_WRITES": str(self._directory),
            "DSHM_WRITES_UNDER": ":".join(self._watched),
        }

    def since(self, start: float) -> Iterator[tuple[float, str]]:
        """Each one's time on the machine's clock, and its file's name."""
        for entry in os.fsdecode((self._directory / "synced").read_bytes()).split("\0")[:-1]:
            time, path = entry.split(" ", 1)
            if float(time) >= start and (target := self.target(path)):
                yield float(time), target.name

    def target(self, path: str) -> Target | None:
        """Its name is the same in every run."""
        for directory, watched in self._watched.items():
            if start := re.match(f"{re.escape(directory)}/(?:{watched.start})", path):
                final, drafts = DRAFT.subn(r"\1\2", path[start.end() :])
                return Target(watched.label + RANDOM_ID.sub("*", final), is_draft=bool(drafts))
        return None
