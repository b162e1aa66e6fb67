"""The plugin's process on the local lane: DSH's child, not the harness's."""

import contextlib
import signal
from pathlib import Path

import psutil

from dshm_e2e.core.errors import Broken
from dshm_e2e.core.processes.child import START_DEADLINE_S, STOP_DEADLINE_S, Child, start_failure
from dshm_e2e.core.processes.ports import listening
from dshm_e2e.core.waiting import until


class BridgedPlugin:
    def __init__(self, dsh: Child, port: int, log: Path) -> None:
        self._dsh = dsh
        self._port = port
        self._log = log

    def instance(self) -> str | None:
        return f"pid {process.pid}" if (process := self._process()) else None

    def start(self) -> None:
        def failure(_: str) -> Broken:
            why = f"it did not listen in {START_DEADLINE_S:g} s"
            return start_failure("plugin", why, self.log() or self._dsh.log())

        until("it to listen", lambda: listening(self._port), within_s=START_DEADLINE_S, error=failure)

    def stop(self) -> None:
        self._end(signal.SIGTERM)

    def kill(self) -> None:
        self._end(signal.SIGKILL)

    def pause(self) -> None:
        self._signal(signal.SIGSTOP)

    def resume(self) -> None:
        self._signal(signal.SIGCONT)

    def log(self) -> str:
        return self._log.read_text(errors="replace") if self._log.exists() else ""

    def _process(self) -> psutil.Process | None:
        if pid := self._dsh.pid:
            for child in psutil.Process(pid).children():
                with contextlib.suppress(psutil.NoSuchProcess):
                    if any("dshm_plugin" in word or "dshm-plugin" in word for word in child.cmdline()):
                        return child
        return None

    def _signal(self, number: signal.Signals) -> psutil.Process | None:
        if process := self._process():
            with contextlib.suppress(psutil.NoSuchProcess):
                process.send_signal(number)
        return process

    def _end(self, number: signal.Signals) -> None:
        process = self._signal(number)
        # Only now, or a paused plugin would do some more work before it is killed.
        self.resume()
        if process:
            wanted = f"the plugin to exit on {number.name}"
            until(wanted, lambda: not process.is_running(), within_s=STOP_DEADLINE_S, error=Broken)
