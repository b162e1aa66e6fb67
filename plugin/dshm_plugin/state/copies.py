"""Where the files lie that must outlast a restore of the database."""

import hashlib
import os
from pathlib import Path
from typing import NamedTuple


class Copies(NamedTuple):
    """The first moves with the database. The second stays when the database's whole directory is restored."""

    beside: Path
    apart: Path


def copies_of(state_path: Path, suffix: str) -> Copies:
    name = state_path.name + suffix
    # Not platformdirs: on Windows and macOS its place for state is the configuration's own directory, and on Linux
    # it follows a variable that the owner's shell may have and the plugin's process has not.
    directory = Path.home() / ".local/state/dsh-mobile" / hashlib.sha256(os.fsencode(state_path)).hexdigest()[:16]
    return Copies(state_path.with_name(name), directory / name)
