"""Clocks that can be moved under running processes. Until they are moved, they are the machine's own.

libfaketime gives the date and the monotonic clock one offset, where a sleep moves them in opposite directions. A time
namespace has no date, and its offsets are fixed once it holds a process.
"""

import struct
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from dshm_e2e.core import platforms
from dshm_e2e.core.processes import preloading
from dshm_e2e.core.processes.child import Child

SOURCE = Path(__file__).with_suffix(".c")
VARIABLE = "DSHM_CLOCK"
OFFSETS_NS = struct.Struct("2q")


def library() -> Path:
    return preloading.built(SOURCE)


@dataclass(frozen=True)
class ShiftedClock:
    """That of every process which was started with its `env`."""

    file: Path

    @classmethod
    def create(cls, directory: Path) -> Self:
        (file := directory / "clock").write_bytes(OFFSETS_NS.pack(0, 0))
        return cls(file)

    @classmethod
    def of(cls, process: object) -> Self | None:
        file = (process.env or {}).get(VARIABLE) if isinstance(process, Child) else None
        return cls(Path(file)) if file else None

    @property
    def env(self) -> dict[str, str]:
        return {"LD_PRELOAD": str(library()), VARIABLE: str(self.file)} if platforms.is_linux() else {}

    @property
    def ahead_s(self) -> float:
        """Its date, of the machine's."""
        return self._offsets()[0] / 1e9

    def is_read_by(self, pid: int) -> bool:
        return str(self.file.resolve()) in Path(f"/proc/{pid}/maps").read_text()

    def move(self, *, date_s: float, monotonic_s: float) -> None:
        """The monotonic clock may go back only by a time for which its processes have stood still."""
        date_ns, monotonic_ns = self._offsets()
        self._write(date_ns + round(date_s * 1e9), monotonic_ns + round(monotonic_s * 1e9))

    def reset(self) -> None:
        """While none of its processes runs."""
        self._write(0, 0)

    def _offsets(self) -> tuple[int, ...]:
        return OFFSETS_NS.unpack(self.file.read_bytes())

    def _write(self, *offsets_ns: int) -> None:
        # In place, since the processes have the file mapped.
        with self.file.open("r+b") as file:
            file.write(OFFSETS_NS.pack(*offsets_ns))
