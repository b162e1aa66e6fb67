"""The phone's log."""

from collections import deque
from dataclasses import dataclass
from datetime import UTC, datetime

from dshm_e2e.phone.embedded.system.clock import SystemClock

LEVELS = "??VDIWEF"
"""The letter of each of `android.util.Log`'s priorities."""
SYSTEM_PID = 600
CAPACITY_LINES = 200_000


@dataclass(frozen=True, slots=True)
class LogEntry:
    epoch_ms: int
    pid: int
    level: str
    tag: str
    text: str

    def threadtime(self, *, epoch: bool) -> str:
        seconds, ms = divmod(self.epoch_ms, 1000)
        stamp = f"{seconds:>19}" if epoch else f"{datetime.fromtimestamp(seconds, UTC):%m-%d %H:%M:%S}"
        return f"{stamp}.{ms:03} {self.pid:5} {self.pid:5} {self.level} {self.tag:<8}: {self.text}"


class LogBuffer:
    def __init__(self, clock: SystemClock) -> None:
        self._clock = clock
        self.lines: deque[LogEntry] = deque(maxlen=CAPACITY_LINES)

    def write(self, level: str, tag: str, message: str, pid: int = SYSTEM_PID) -> None:
        now_ms = self._clock.epoch_ms()
        self.lines.extend(LogEntry(now_ms, pid, level, tag, text) for text in message.rstrip("\n").split("\n"))
