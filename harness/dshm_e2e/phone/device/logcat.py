"""The phone's log, kept across reboots, and what it tells of the app's processes."""

import re
import threading
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from dshm_e2e.phone.device.clock import Clock
from dshm_e2e.phone.device.session import Session

BUFFER_SIZE = "16M"

_LINE = re.compile(r" *(?P<time>\d+\.\d+) +(?P<pid>\d+) +\d+ (?P<level>[VDIWEFA]) (?P<tag>.*?) *:(?: (?P<message>.*))?")
_START = re.compile(r"Start proc (?P<pid>\d+):(?P<package>[\w.]+)(?::\S+)?/\S+ for (?P<reason>.*)")


@dataclass(frozen=True)
class LogLine:
    time: float
    """Seconds since the epoch; on this computer's clock once `Logcat` has it."""
    pid: int
    level: str
    tag: str
    message: str
    boot: int = 0
    """Counts boots, since each numbers its processes anew."""

    def __str__(self) -> str:
        return f"{self.time:.3f} {self.pid:5} {self.level} {self.tag}: {self.message}"


@dataclass(frozen=True)
class ProcessStart:
    time: float
    pid: int
    reason: str
    """Android's words, which begin with `service`, `broadcast` or a kind of `activity`."""
    boot: int


@dataclass(frozen=True)
class Crash:
    time: float
    pid: int
    report: str


def parse(dump: str) -> Iterator[LogLine]:
    """Reads `logcat -v threadtime -v epoch`, passing over the headings of its buffers."""
    for text in dump.split("\n"):
        if line := _LINE.fullmatch(text.removesuffix("\r")):
            yield LogLine(float(line["time"]), int(line["pid"]), line["level"], line["tag"], line["message"] or "")


def process_starts(lines: Iterable[LogLine], package: str) -> list[ProcessStart]:
    return [
        ProcessStart(line.time, int(start["pid"]), start["reason"], line.boot)
        for line in lines
        if line.tag == "ActivityManager" and (start := _START.fullmatch(line.message)) and start["package"] == package
    ]


def written_by(lines: list[LogLine], package: str) -> list[LogLine]:
    processes = {(start.boot, start.pid) for start in process_starts(lines, package)}
    return [line for line in lines if (line.boot, line.pid) in processes]


def crashes(lines: list[LogLine], package: str) -> list[Crash]:
    """The package's uncaught exceptions, each with its stack trace."""
    reports: dict[tuple[int, int], list[LogLine]] = {}
    for line in written_by(lines, package):
        process = (line.boot, line.pid)
        if line.tag == "AndroidRuntime" and (process in reports or line.message.startswith("FATAL EXCEPTION")):
            reports.setdefault(process, []).append(line)
    return [
        Crash(report[0].time, pid, "\n".join(line.message for line in report)) for (_, pid), report in reports.items()
    ]


class Logcat:
    """Everything since `reset`, dated by this computer's clock. While the phone is off, what was kept."""

    def __init__(self, session: Session, clock: Clock, package: str) -> None:
        self._session = session
        self._clock = clock
        self._package = package
        self._lock = threading.Lock()
        self._kept: list[LogLine] = []
        self._seen: Counter[LogLine] = Counter()
        self._boot = 0

    def lines(self) -> list[LogLine]:
        """Those of the whole phone."""
        with self._lock:
            if not self._session.barred_because:
                self._keep_new(self._session.shell("logcat", "-d", "-v", "threadtime", "-v", "epoch"))
            return list(self._kept)

    def app_lines(self) -> list[LogLine]:
        return written_by(self.lines(), self._package)

    def process_starts(self) -> list[ProcessStart]:
        return process_starts(self.lines(), self._package)

    def crashes(self) -> list[Crash]:
        return crashes(self.lines(), self._package)

    def text(self) -> str:
        return "".join(f"{line}\n" for line in self.lines())

    def reset(self) -> None:
        with self._lock:
            self._session.shell("logcat", "-G", BUFFER_SIZE)
            self._session.shell("logcat", "-c")
            self._kept, self._seen, self._boot = [], Counter(), 0

    def booted(self) -> None:
        with self._lock:
            self._seen, self._boot = Counter(), self._boot + 1
            self._session.shell("logcat", "-G", BUFFER_SIZE)

    def _keep_new(self, dump: str) -> None:
        """The buffer is read whole each time, because clearing it would lose what came after the reading."""
        met: Counter[LogLine] = Counter()
        for line in parse(dump):
            met[line] += 1
            if met[line] > self._seen[line]:
                self._seen[line] += 1
                self._kept.append(replace(line, time=self._clock.on_host(line.time), boot=self._boot))
