"""The keys of a profile that a scenario needs although none of its steps asks for them."""

import functools
import tomllib
from pathlib import Path

from dshm_e2e.mobile.profile.schema import Profile

FILE_NAME = "needs.toml"


def require(profile: Profile, module: Path, name: str) -> None:
    """Raises `Unsupported`. The file lies in the scenario's directory, or in one above it."""
    for directory in module.parents:
        for key, scenarios in listed(directory).items():
            place = module.relative_to(directory).as_posix()
            if place in scenarios or f"{place}::{name.partition('[')[0]}" in scenarios:
                profile.require(key)


@functools.cache
def listed(directory: Path) -> dict[str, list[str]]:
    file = directory / FILE_NAME
    return tomllib.loads(file.read_text(encoding="utf-8-sig")) if file.is_file() else {}
