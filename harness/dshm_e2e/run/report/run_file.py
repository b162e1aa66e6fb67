"""`run.json`: what a run tested and what it set out to do, for those who put several runs together."""

import hashlib
import shutil
import subprocess
from pathlib import Path
from typing import Literal, Self

from pydantic import BaseModel, ValidationError

from dshm_e2e.core import Broken, sources

FILE_NAME = "run.json"


class Checkout(BaseModel, frozen=True):
    commit: str | None = None
    """None where the harness was installed, and is no checkout."""
    clean: bool = True
    changes: str = ""
    """A digest of the uncommitted changes to tracked files."""

    @classmethod
    def of(cls, tree: Path = sources.ROOT) -> Self:
        commit = (
            _git(tree, "rev-parse", "--verify", "HEAD") if (tree / ".git").exists() and shutil.which("git") else b""
        )
        if not commit:
            return cls()
        diff = _git(tree, "diff", "--no-ext-diff", "--binary", "HEAD")
        changes = hashlib.sha256(diff).hexdigest()[:8] if diff else ""
        return cls(commit=commit.decode().strip(), clean=not _git(tree, "status", "--porcelain"), changes=changes)

    def is_same_as(self, other: Self) -> bool:
        """Untracked files do not count, since a run's own output may be among them."""
        return (self.commit, self.changes) == (other.commit, other.changes)

    def __str__(self) -> str:
        if not self.commit:
            return "unknown: not a git checkout"
        state = "clean tree" if self.clean else f"with uncommitted changes {self.changes}".strip()
        return f"{self.commit[:12]}, {state}"


class Shard(BaseModel, frozen=True):
    number: int = 1
    of: int = 1


class RunRecord(BaseModel):
    version: Literal[1] = 1
    lane: str
    source: Checkout
    shard: Shard = Shard()
    facts: dict[str, str] = {}
    chosen: list[str] = []
    """The tests that the command line selected, in all shards together."""
    exit_status: int = 0

    @classmethod
    def read(cls, directory: Path) -> Self:
        file = directory / FILE_NAME
        try:
            return cls.model_validate_json(file.read_bytes())
        except OSError:
            raise Broken(f"{directory} holds no finished run: it has no {FILE_NAME}. Name a run's --out.") from None
        except ValidationError:
            raise Broken(f"{file} is damaged, or from another version of dshm-e2e. Repeat its run.") from None

    def write(self, directory: Path) -> None:
        (directory / FILE_NAME).write_text(self.model_dump_json(indent=1), encoding="utf-8")

    @property
    def on_embedded_phone(self) -> bool:
        return self.facts.get("Phone", "").startswith("embedded")

    @property
    def title(self) -> str:
        phone = ", embedded phone (not ART on a device)" if self.on_embedded_phone else ""
        return f"DSH Mobile end to end: {self.lane} lane{phone}"

    def heading(self) -> dict[str, str]:
        """The facts at the top of a report."""
        shard = {"Shard": f"{self.shard.number} of {self.shard.of}"} if self.shard.of > 1 else {}
        return {"Lane": self.lane, "Commit": str(self.source), **shard, **self.facts}


def _git(tree: Path, *arguments: str) -> bytes:
    return subprocess.run(["git", "--no-optional-locks", "-C", tree, *arguments], capture_output=True).stdout
