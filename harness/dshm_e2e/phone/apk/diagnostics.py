"""What a compiler or a checker has to say, without the command line that ran it."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from dshm_e2e.core import Broken, toolchain

# The first errors are the causes; the later ones often only follow from them.
OUTPUT_HEAD_LINES = 300


class BuildFailed(Broken):
    """The Android sources, or what they were to be signed with, were refused."""


def check(
    doing: str, command: Sequence[str | Path], *, env: Mapping[str, str] | None = None, cwd: Path | None = None
) -> str:
    """Runs a tool and returns what it printed."""
    done = toolchain.attempt(command, env=env, cwd=cwd)
    if done.returncode:
        lines = done.stdout.splitlines()
        rest = [f"… and {len(lines) - OUTPUT_HEAD_LINES} more lines"] if len(lines) > OUTPUT_HEAD_LINES else []
        raise BuildFailed("\n".join([f"{doing} failed:", *lines[:OUTPUT_HEAD_LINES], *rest]))
    return done.stdout
