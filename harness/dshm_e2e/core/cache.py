"""Tools and build products in the user's cache, keyed by a hash of their inputs."""

import hashlib
import os
import shutil
import sys
import time
from collections.abc import Callable, Iterable
from pathlib import Path

import filelock
import platformdirs

type Input = str | bytes | Path


def root() -> Path:
    """The cache directory: `DSHM_CACHE`, or `dshm-e2e` in the user's cache."""
    path = Path(os.environ.get("DSHM_CACHE") or platformdirs.user_cache_path("dshm-e2e")).resolve()
    path.mkdir(parents=True, exist_ok=True)
    return path


def digest(inputs: Iterable[Input]) -> str:
    """Hashes values, files and whole directories. Where a file or directory lies does not count."""
    total = hashlib.sha256()
    for item in inputs:
        for piece in _pieces(item):
            total.update(hashlib.sha256(piece).digest())
    return total.hexdigest()


def _pieces(item: Input) -> Iterable[bytes]:
    if isinstance(item, str):
        yield item.encode()
    elif isinstance(item, bytes):
        yield item
    elif item.is_dir():
        for file in sorted(path for path in item.rglob("*") if path.is_file()):
            yield os.fsencode(file.relative_to(item))
            yield file.read_bytes()
    else:
        yield item.read_bytes()


def location(name: str, inputs: Iterable[Input]) -> Path:
    """Where the entry is, or will be once it is built."""
    return root() / f"{name}-{digest(inputs)[:16]}"


def entry(name: str, inputs: Iterable[Input], build: Callable[[Path], object]) -> Path:
    """Returns the directory for these inputs, calling `build` to fill an empty one the first time.

    The directory is built under a lock and another name, then renamed, so nobody sees a part of one.
    """
    final = location(name, inputs)
    if final.exists():
        return final
    with filelock.FileLock(f"{final}.lock"):
        if not final.exists():
            print(f"setup: preparing {name}", file=sys.stderr, flush=True)
            started = time.monotonic()
            partial = Path(f"{final}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            build(partial)
            partial.rename(final)
            print(f"setup: {name} is ready after {time.monotonic() - started:.0f} s", file=sys.stderr, flush=True)
    return final


def adopt(name: str, inputs: Iterable[Input], directory: Path) -> Path:
    """Makes an entry of what is in `directory`, for a tool that builds several in one run."""

    def build(target: Path) -> None:
        for file in directory.iterdir():
            shutil.move(file, target)

    return entry(name, inputs, build)
