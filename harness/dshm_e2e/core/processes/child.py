"""One service as a child process, with its log."""

import signal
import subprocess
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from dshm_e2e.core.errors import Broken
from dshm_e2e.core.masking import mask
from dshm_e2e.core.processes.managed import ManagedProcess
from dshm_e2e.core.waiting import until

START_DEADLINE_S = 90.0
STOP_DEADLINE_S = 15.0
LOG_TAIL_LINES = 30


class PartGone(Broken):
    """A part of the rig has exited, though nothing asked it to."""


def with_log(text: str, log: str) -> str:
    tail = "\n".join(log.splitlines()[-LOG_TAIL_LINES:]) or "(it is empty)"
    return mask(f"{text}. The end of its log:\n{tail}")


def start_failure(name: str, why: str, log: str) -> Broken:
    return Broken(with_log(f"The {name} did not start: {why}", log))


def exit_words(status: int) -> str:
    return f"by {signal.Signals(-status).name}" if status < 0 else f"with status {status}"


def require_running(parts: Mapping[str, ManagedProcess]) -> None:
    """For the rig's own parts, which nothing stops while it runs."""
    for name, part in parts.items():
        if not part.instance():
            raise PartGone(with_log(f"The rig's {name} ended {part.last_exit()}", part.log()))


@dataclass
class Child:
    name: str
    command: Sequence[str | Path]
    ready: Callable[[], bool]
    directory: Path
    group: int
    env: Mapping[str, str] | None = None
    _process: subprocess.Popen[bytes] | None = field(default=None, init=False)

    @property
    def pid(self) -> int | None:
        """None unless it is running."""
        return self._process.pid if self._process and self._process.poll() is None else None

    def instance(self) -> str | None:
        return f"pid {pid}" if (pid := self.pid) else None

    def last_exit(self) -> str:
        return exit_words(self._process.poll() or 0) if self._process else "before it began"

    def launch(self) -> None:
        """Starts it without waiting, so that several can start side by side."""
        if self.pid:
            return
        with self._log_path.open("ab") as log:
            try:
                self._process = subprocess.Popen(
                    self.command,
                    cwd=self.directory,
                    env=self.env,
                    stdin=subprocess.DEVNULL,
                    stdout=log,
                    stderr=log,
                    process_group=self.group,
                )
            except OSError as error:
                raise start_failure(self.name, str(error), "") from error

    def start(self) -> None:
        self.launch()
        until(
            "it to answer",
            self._answers,
            within_s=START_DEADLINE_S,
            error=lambda _: start_failure(self.name, f"it did not answer in {START_DEADLINE_S:g} s", self.log()),
        )

    def _answers(self) -> bool:
        assert self._process
        if (status := self._process.poll()) is not None:
            raise start_failure(self.name, f"it exited with status {status}", self.log())
        return self.ready()

    def stop(self) -> None:
        self._end(signal.SIGTERM)

    def kill(self) -> None:
        self._end(signal.SIGKILL)

    def pause(self) -> None:
        self._signal(signal.SIGSTOP)

    def resume(self) -> None:
        self._signal(signal.SIGCONT)

    def log(self) -> str:
        return self._log_path.read_text(errors="replace") if self._log_path.exists() else ""

    @property
    def _log_path(self) -> Path:
        return self.directory / "output.log"

    def _signal(self, number: signal.Signals) -> None:
        if self._process:
            self._process.send_signal(number)

    def _end(self, number: signal.Signals) -> None:
        self._signal(number)
        self.resume()
        until(f"the {self.name} to exit on {number.name}", lambda: not self.pid, within_s=STOP_DEADLINE_S, error=Broken)
