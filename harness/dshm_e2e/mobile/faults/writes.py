"""Stopping a part at one of its durable writes. The history's `Wrote` events have the names of the files."""

from collections.abc import Mapping
from dataclasses import KW_ONLY
from typing import Literal

from dshm_e2e.core import Fault, Given, Missed, platforms
from dshm_e2e.core.processes.durable_writes import DurableWrites
from dshm_e2e.core.processes.write_traps import WriteTrap
from dshm_e2e.mobile.chaos_steps import ChaosStep, Effect
from dshm_e2e.mobile.stack.handset import Handset
from dshm_e2e.phone.device import Unsupported


class HoldWrite(Fault):
    lasts = "scenario"

    def prove(self) -> None:
        if not self._trap.is_caught():
            raise Missed(f"no durable write of {self._trap.file} came")

    def heal(self) -> None:
        self._traps.remove(self._trap)

    def _hold(self, writes: DurableWrites, file: str, after: bool) -> WriteTrap:
        if obstacle := platforms.obstacle_outside_linux("holding a write"):
            raise Unsupported(obstacle)
        self._traps = writes.traps
        self._trap = self._traps.add(file, after=after)
        return self._trap


class HoldAppWrite(HoldWrite):
    """Stops the app just before its next durable write of this file, or just after it, and gives a trap."""

    handset: Given[Handset]
    file: str
    _: KW_ONLY
    after: bool = False

    call = "phone.hold_write"
    chaos = (ChaosStep("app-write-fails", 1, Effect.SURPRISES, {"file": "watches"}, decide=lambda trap: trap.refuse()),)

    def __str__(self) -> str:
        return _text("app", self.file, self.after)

    def strike(self) -> WriteTrap:
        if not self.handset.writes:
            raise Unsupported("it holds a write of the app, which needs the run's own embedded phone")
        return self._hold(self.handset.writes, self.file, self.after)


class HoldComputerWrite(HoldWrite):
    """Does the same as `phone.hold_write` to the `"plugin"` or the `"relay"`."""

    writes: Given[Mapping[str, DurableWrites]]
    part: Literal["plugin", "relay"]
    file: str
    _: KW_ONLY
    after: bool = False

    call = "computer.hold_write"
    chaos = (
        ChaosStep(
            "plugin-write-fails",
            1,
            Effect.SURPRISES,
            {"part": "plugin", "file": "state.sqlite-wal"},
            decide=lambda trap: trap.refuse(),
        ),
    )

    def __str__(self) -> str:
        return _text(self.part, self.file, self.after)

    def strike(self) -> WriteTrap:
        if self.part not in self.writes:
            raise Unsupported(f"it holds a write of the {self.part}, which needs the local lane")
        return self._hold(self.writes[self.part], self.file, self.after)


def _text(part: str, file: str, after: bool) -> str:
    return f"The {part} is held just {'after' if after else 'before'} its next write of {file}"
