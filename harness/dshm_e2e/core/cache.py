"""Tools and build products in the user's cache, keyed by a hash of their inputs."""

import hashlib
import os
import re
import shutil
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import filelock
from platformdirs.unix import Unix

from dshm_e2e.core import progress

type Input = str | bytes | Path

_ENTRY = re.compile(r"(.+)-[0-9a-f]{16}(\.partial)?")


def root() -> Path:
    """`DSHM_CACHE`, or `dshm-e2e` in `~/.cache`, on macOS too, where `tools/bootstrap.py` has put Python."""
    path = Path(os.environ.get("DSHM_CACHE") or Unix("dshm-e2e").user_cache_path).resolve()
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
        with suppress(OSError):  # Its date says when it was last used. A cache may be read-only.
            os.utime(final)
        return final
    with filelock.FileLock(f"{final}.lock"):
        if not final.exists():
            partial = Path(f"{final}.partial")
            shutil.rmtree(partial, ignore_errors=True)
            partial.mkdir()
            with progress.preparing(name):
                build(partial)
            partial.rename(final)
    return final


def entries() -> Iterator[tuple[str, Path]]:
    """Each with its name, those whose build failed or is under way too."""
    for path in sorted(root().iterdir()):
        if (found := _ENTRY.fullmatch(path.name)) and path.is_dir():
            yield found[1], path


def remove(path: Path) -> bool:
    """One of `entries`, unless it is being built. It is renamed first, so that nobody sees a part of it."""
    final = str(path).removesuffix(".partial")
    with suppress(filelock.Timeout), filelock.FileLock(f"{final}.lock", blocking=False):
        if path.name == Path(final).name:
            shutil.rmtree(f"{final}.partial", ignore_errors=True)
            path = path.rename(f"{final}.partial")
        shutil.rmtree(path, ignore_errors=True)
        return True
    return False


def adopt(name: str, inputs: Iterable[Input], directory: Path) -> Path:
    """Makes an entry of what is in `directory`, for a tool that builds several in one run."""

    def build(target: Path) -> None:
        for file in directory.iterdir():
            shutil.move(file, target)

    return entry(name, inputs, build)
