"""What a run can be told, on the command line of `dshm-e2e run` or of pytest."""

import argparse
import shlex
from collections.abc import Callable
from dataclasses import dataclass, fields
from pathlib import Path
from typing import Self

LANES = ("local", "compose", "emulator")


@dataclass(frozen=True)
class Options:
    lane: str = "local"
    out: Path | None = None
    relay_command: str | None = None

    @classmethod
    def of(cls, parsed: argparse.Namespace) -> Self:
        return cls(**{field.name: getattr(parsed, field.name) for field in fields(cls)})

    def as_arguments(self) -> list[str]:
        """Each is one word, or pytest would take a value that names a directory for the place of the tests."""
        words = []
        for field in fields(self):
            value = getattr(self, field.name)
            if value != field.default:
                flag = f"--{field.name.replace('_', '-')}"
                words += [f"{flag}={one}" for one in (value if isinstance(value, list) else [value])]
        return words

    def relay_words(self) -> list[str]:
        return shlex.split(self.relay_command or "")


def _absolute(text: str) -> Path:
    return Path(text).expanduser().absolute()


def declare(add: Callable[..., object]) -> None:
    """Takes argparse's `add_argument` or pytest's `addoption`."""
    add("--lane", type=str.lower, choices=LANES, default="local", help="where the parts run (default: local)")
    add("--out", type=_absolute, metavar="DIR", help="where the report goes (default: reports/latest)")
    add("--relay-command", metavar="COMMAND", help="put another relay under test, in place of dshm-relay (local lane)")
