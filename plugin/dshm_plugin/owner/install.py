"""Puts the bridge into DSH's patch file and takes it out."""

import sys
from collections.abc import Mapping
from pathlib import Path

from dshm_plugin.errors import OwnerError
from dshm_plugin.owner import patches
from dshm_plugin.private_files import write_private

ENTRY_ID = "dsh-mobile"
BRIDGE = Path(__file__).parent.with_name("bridge.mjs")


def install(dsh_home: Path, config_path: Path) -> Path:
    # Node takes a Windows path only as a URL.
    entry = {"id": ENTRY_ID, "name": BRIDGE.as_uri(), "config": {"python": sys.executable, "config": str(config_path)}}
    _edit(path := _patch_file(dsh_home), entry)
    return path


def uninstall(dsh_home: Path) -> bool:
    """Whether there was anything to take out."""
    return _edit(_patch_file(dsh_home), None)


def _patch_file(dsh_home: Path) -> Path:
    # Resolved, so that a link into the owner's dotfiles stays a link.
    return (dsh_home.expanduser() / "cordis.patch.yml").resolve()


def _edit(path: Path, entry: Mapping[str, object] | None) -> bool:
    try:
        before = path.read_bytes().decode() if path.exists() else ""
        after = patches.without(before, ENTRY_ID) if entry is None else patches.with_entry(before, entry)
    except (patches.Uneditable, UnicodeError) as error:
        problem = "is not saved as UTF-8" if isinstance(error, UnicodeError) else error
        message = f"{path} {problem}. It was left as it is; mend it and try again."
        raise OwnerError("invalid_dsh_config", message) from None
    if after != before:
        write_private(path, after.encode())
    return after != before
