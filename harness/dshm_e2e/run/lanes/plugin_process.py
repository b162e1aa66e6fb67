"""The plugin's process, which on every lane is DSH's child, or DSH itself, and not the harness's child."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

from dshm_e2e.core import Broken, until
from dshm_e2e.core.processes.child import START_DEADLINE_S, STOP_DEADLINE_S, start_failure
from dshm_e2e.core.processes.managed import ManagedProcess
from dshm_e2e.mobile.stack.hosts import Terminal

_CURE = "Correct plugin.process, or leave it out if the plugin runs inside DSH."
USUAL_START_S = 3.0
TRACEBACK = "Traceback (most recent call last)"


@dataclass
class PluginProcess:
    """The bridge starts it again whenever it ends, unless `plugin.down` exists. See `probe.mjs` for the files."""

    dsh: ManagedProcess
    dsh_directory: Path
    on_computer: Terminal
    beside_dsh: Terminal
    """Sees DSH's processes, and works only while DSH is up."""
    ready: Callable[[], bool]
    log: Callable[[], str]
    _is_kept_down: bool = field(default=False, init=False)
    _is_paused: bool = field(default=False, init=False)
    _was_found: bool = field(default=False, init=False)

    def instance(self) -> str | None:
        return f"pid {pid} under DSH ({self.dsh.instance()})" if (pid := self._pid()) else None

    def last_exit(self) -> str:
        return (self._read("plugin.exit") or "unseen") if self.dsh.instance() else "with DSH"

    def launch(self) -> None:
        if self._is_kept_down:
            self.on_computer(["rm", f"{self.dsh_directory}/plugin.down"])
            self._is_kept_down = False

    def start(self) -> None:
        """While DSH is down there is nothing to wait for, and the plugin will come up with it."""
        self.launch()
        if self.dsh.instance():
            _wait_until_listening(self.ready, self.log, self.dsh)
            if not (self._was_found or self._pid()):
                raise Broken(f"The plugin listens, but DSH started no process of the profile's name. {_CURE}")
            self._was_found = True

    def stop(self) -> None:
        self._end("TERM")

    def kill(self) -> None:
        self._end("KILL")

    def pause(self) -> None:
        self._signal("STOP")
        self._is_paused = True

    def resume(self) -> None:
        if self._is_paused:
            self._signal("CONT")
            self._is_paused = False

    def _pid(self) -> str:
        return self._read("plugin.pid") if self.dsh.instance() else ""

    def _read(self, name: str) -> str:
        return self.on_computer(["sh", "-c", 'cat "$0" 2>/dev/null || true', f"{self.dsh_directory}/{name}"])

    def _signal(self, name: str) -> None:
        if self.dsh.instance():
            self.beside_dsh(["sh", "-c", f'kill -{name} $(cat "$0") || true', f"{self.dsh_directory}/plugin.pid"])

    def _end(self, name: str) -> None:
        self.on_computer(["touch", f"{self.dsh_directory}/plugin.down"])
        self._is_kept_down = True
        self._signal(name)
        # Only now, or a paused plugin would do some more work before it is killed.
        self.resume()
        until(f"the plugin to exit on SIG{name}", lambda: not self._pid(), within_s=STOP_DEADLINE_S, error=Broken)
        outlived = Broken(f"The plugin still listens after its process has ended. {_CURE}")
        until("its port to close", lambda: not self.ready(), within_s=STOP_DEADLINE_S, error=lambda _: outlived)


@dataclass
class PluginInDsh:
    """A plugin that has no process of its own starts and ends with DSH."""

    dsh: ManagedProcess
    ready: Callable[[], bool]
    log: Callable[[], str]

    def instance(self) -> str | None:
        return self.dsh.instance()

    def last_exit(self) -> str:
        return self.dsh.last_exit()

    def launch(self) -> None:
        self.dsh.launch()

    def start(self) -> None:
        if self.dsh.instance():
            _wait_until_listening(self.ready, self.log, self.dsh)

    def stop(self) -> None:
        self.dsh.stop()

    def kill(self) -> None:
        self.dsh.kill()

    def pause(self) -> None:
        self.dsh.pause()

    def resume(self) -> None:
        self.dsh.resume()


def _wait_until_listening(ready: Callable[[], bool], log: Callable[[], str], dsh: ManagedProcess) -> None:
    def failure(_: str) -> Broken:
        return start_failure("plugin", f"it did not listen in {START_DEADLINE_S:g} s", log() or dsh.log())

    late_at, crashes = time.monotonic() + USUAL_START_S, list[int]()

    def is_up() -> bool:
        """The bridge starts it again and again, so each crash adds to the log."""
        if ready():
            return True
        if time.monotonic() > late_at:
            crashes.append((now := log()).count(TRACEBACK))
            if crashes[-1] > crashes[0]:
                raise start_failure("plugin", "it crashes each time", now)
        return False

    until("it to listen", is_up, within_s=START_DEADLINE_S, error=failure)
