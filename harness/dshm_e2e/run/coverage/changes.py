"""What differs from a commit, and which of the recorded runs that can affect."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fnmatch import fnmatch
from pathlib import Path
from typing import Self

from dshm_e2e.core import Broken, cache, sources
from dshm_e2e.run import commits, patching
from dshm_e2e.run.coverage import reach, store
from dshm_e2e.run.coverage.product import ProductSource
from dshm_e2e.run.coverage.store import CoveredRun

NOT_RUN_BY_SCENARIOS = (
    "*.md",
    "docs/*.png",
    ".ci/*",
    ".github/*",
    ".test_durations",
    "android/app/src/test/*",
    "examples/*",
    "harness/*tests/*",
    "plugin/tests/*",
    "relay/tests/*",
    "scenarios/reached_lines.json.xz",
)


class Doubt(Exception):
    """Says why every scenario must run."""


@dataclass(frozen=True)
class Change:
    lines: Mapping[str, int]
    """By file of the recorded source, those by which a run is affected."""
    test_files: frozenset[Path]
    runs: Mapping[str, CoveredRun]
    """By node id."""

    @classmethod
    def since(cls, ref: str, patches: Sequence[Path], recorded: Path) -> Self:
        """Raises `Doubt`, or `Broken` if there is no such commit."""
        commit = commits.resolve(ref)
        names = {*_git("diff", "--name-only", "--no-renames", "-z", commit).decode().split("\0")}
        names |= {*_git("ls-files", "--others", "--exclude-standard", "-z").decode().split("\0")}
        names |= {name for patch in patches for name in _patched_files(patch)}
        names = {name for name in names if name and not any(fnmatch(name, each) for each in NOT_RUN_BY_SCENARIOS)}
        now = ProductSource.of(patching.tree(patches))
        tests = {name for name in names if fnmatch(name, "scenarios/*") and fnmatch(Path(name).name, "test_*.py")}
        if others := sorted(names - tests - now.files.keys()):
            raise Doubt(f"{others[0]} has changed, and its lines are not recorded")
        if not (recording := store.newest(recorded)):
            raise Doubt(f"{recorded} holds no recorded lines. `dshm-e2e run --coverage {recorded}` records them")
        source, runs = recording
        edits: list[tuple[str, str, str]] = []
        # The lines are those of the recording, so whatever has changed since then counts too.
        for name in names - tests | {name for name, digest in now.digests.items() if source.files.get(name) != digest}:
            then = _text_at(source.checkout.commit or commit, name, source.files.get(name))
            texts = {_git("show", f"{commit}:{name}").decode(), now.files[name].decode()} - {then}
            edits += [(name, then, text) for text in texts]
        lines = reach.affecting(edits, source.files)
        return cls(lines, frozenset(sources.ROOT / name for name in tests), {run.node_id: run for run in runs})

    def affects(self, node_id: str, file: Path) -> bool:
        run = self.runs.get(node_id)
        if not run or run.status != "passed" or file in self.test_files or run.test_file != cache.digest([file]):
            return True
        return any(run.lines.get(name, 0) & bits for name, bits in self.lines.items())


def _text_at(commit: str, name: str, digest: str | None) -> str:
    if digest is None:
        return ""
    found = (text for text in (_git("show", f"{commit}:{name}"), _on_disk(name)) if cache.digest([text]) == digest)
    if (text := next(found, None)) is None:
        raise Doubt(f"the lines of {name} were recorded for a text that no commit has. Record them again")
    return text.decode()


def _on_disk(name: str) -> bytes:
    return (sources.ROOT / name).read_bytes() if (sources.ROOT / name).exists() else b""


def _patched_files(patch: Path) -> list[str]:
    if not (names := re.findall(r"^diff --git a/(\S+) b/(\S+)$", patching.text_of(patch), re.MULTILINE)):
        raise Doubt(f"{patch.name} does not name its files as git does")
    return [name for pair in names for name in pair]


def _git(*arguments: str) -> bytes:
    """A file that a commit lacks is empty."""
    done = commits.git(sources.ROOT, *arguments)
    if done.returncode and arguments[0] != "show":
        raise Broken(f"git {arguments[0]} failed: {done.stderr.decode(errors='replace').strip()}")
    return done.stdout
