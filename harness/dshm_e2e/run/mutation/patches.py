"""Patches that somebody wrote, such as the field bugs, as mutants."""

from collections.abc import Iterable
from pathlib import Path

from dshm_e2e.core import Broken
from dshm_e2e.run import patching
from dshm_e2e.run.coverage import reach
from dshm_e2e.run.coverage.product import PARTS, ProductSource
from dshm_e2e.run.mutation.mutants import Mutant


def as_mutants(paths: Iterable[Path], source: ProductSource) -> list[Mutant]:
    """A directory stands for the patches in it."""
    files = [file for path in paths for file in (sorted(path.glob("*.patch")) if path.is_dir() else [path])]
    if not files:
        raise Broken("No patch was found. Name a file that `git diff` wrote, or a directory of *.patch files.")
    if len({file.stem for file in files}) < len(files):
        raise Broken("Two of these patches have one name, which also names their reports. Rename one of them.")
    return [_as_mutant(file, source) for file in files]


def _as_mutant(patch: Path, source: ProductSource) -> Mutant:
    """Any run may meet a change to what has no recorded lines, such as the manifest."""
    patched = ProductSource.of(patching.tree([patch])).files
    changed = [name for name, text in source.files.items() if patched.get(name) != text]
    edits = [(name, source.files[name].decode(), patched.get(name, b"").decode()) for name in changed]
    lines = reach.affecting(edits, source.files) if edits else dict.fromkeys(source.files, reach.ANY_LINE)
    file = changed[0] if changed else "android"
    part = next((part for part, top in PARTS.items() if file.startswith(top)), "app")
    return Mutant(patch.stem, part, file, None, "a patch", "", patching.text_of(patch), lines)
