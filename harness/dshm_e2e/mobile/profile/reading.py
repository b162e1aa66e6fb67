"""Reads a profile's file."""

import functools
import hashlib
import os
import shlex
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dshm_e2e.core import Broken
from dshm_e2e.mobile.profile import OURS
from dshm_e2e.mobile.profile.schema import Profile
from dshm_e2e.mobile.profile.table import BadKey

VERSION = 1
MAX_BYTES = 2**20
PARTS = ("app", "plugin", "relay")


@dataclass(frozen=True)
class ProfileFile:
    profile: Profile
    described: str
    """For the report."""
    parts: frozenset[str]
    """Those that the file has. The others are as in our profile."""


def ours() -> Profile:
    return load(OURS).profile


@functools.cache
def load(file: Path, plugin_command: str | None = None, relay_command: str | None = None) -> ProfileFile:
    """Once, so that a file saved during a run changes nothing. A command that is given replaces the file's."""
    content = _content(file)
    given = _parsed(file, content)
    merged = {part: table for part, table in _parsed(OURS, _content(OURS)).items() if part in PARTS} | given
    for part, command in (("plugin", plugin_command), ("relay", relay_command)):
        if command and isinstance(merged[part], dict):
            merged[part]["command"] = [_absolute(word) for word in shlex.split(command)]
    try:
        profile = Profile(merged)
    except BadKey as error:
        raise Broken(f"In the profile {file}, {error}") from None
    for words in (profile.plugin.command, profile.plugin.install, profile.relay.command):
        words[:] = [os.path.normpath(file.parent / word) if word.startswith(("./", "../")) else word for word in words]
    described = f"{profile.name} ({file.name}, sha256:{hashlib.sha256(content).hexdigest()[:16]})"
    return ProfileFile(profile, described, frozenset(given.keys() & PARTS))


def _absolute(word: str) -> str:
    """A part runs in a directory of its own. A link is kept, since it may be a virtual environment's Python."""
    return os.path.abspath(word) if os.path.isfile(word) else word  # noqa: PTH100, PTH113


def _content(file: Path) -> bytes:
    try:
        with file.open("rb") as opened:
            content = opened.read(MAX_BYTES + 1)
    except OSError as error:
        raise Broken(f"Cannot read the profile {file}: {error.strerror}. Start from a copy of {OURS}.") from None
    if len(content) > MAX_BYTES:
        raise Broken(f"{file} is over 1 MiB, so it is no profile. Start from a copy of {OURS}.")
    return content


def _parsed(file: Path, content: bytes) -> dict[str, Any]:
    try:
        given = tomllib.loads(content.decode("utf-8-sig"))
    except UnicodeError:
        raise Broken(f"The profile {file} is not UTF-8 text. Save it as UTF-8.") from None
    except (ValueError, RecursionError) as error:
        raise Broken(f"The profile {file} is not valid TOML: {error}. Mend it there.") from None
    # Before the keys are checked, since a later version may have keys that this one does not know.
    version = given.get("version")
    if type(version) is int and version > VERSION:
        raise Broken(f"The profile {file} has version {version}, and this dshm-e2e reads {VERSION}. Upgrade dshm-e2e.")
    if type(version) is not int or version != VERSION:
        raise Broken(f"The profile {file} has no known version. Begin it with the line `version = {VERSION}`.")
    return given
