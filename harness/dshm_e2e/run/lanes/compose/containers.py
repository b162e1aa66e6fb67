"""The services of a project: containers, and the processes inside the plugin's."""

import signal
from collections.abc import Callable
from typing import Any

from dshm_e2e.core.errors import Broken
from dshm_e2e.core.masking import mask
from dshm_e2e.core.processes.child import START_DEADLINE_S, STOP_DEADLINE_S, start_failure
from dshm_e2e.core.waiting import until
from dshm_e2e.run.lanes import stack_volume
from dshm_e2e.run.lanes.compose import engine

# The brackets keep grep from finding its own command line.
FIND_PLUGIN = "grep -lsz 'dshm[_]plugin' /proc/[0-9]*/cmdline | cut -d/ -f3"


class Container:
    def __init__(self, project: str, service: str, ready: Callable[[], bool] = lambda: True) -> None:
        self.name = service
        self.id = f"{project}-{service}-1"
        self._ready = ready
        self._api = engine.client().api

    def instance(self) -> str | None:
        state = self.state()
        return f"container started at {state['StartedAt']}" if state["Running"] else None

    def start(self, within_s: float = START_DEADLINE_S) -> None:
        if not self.state()["Running"]:
            with engine.asking(f"start the {self.name}"):
                self._api.start(self.id)
        why = f"it did not answer in {within_s:g} s"
        until(
            "it to answer",
            self._answers,
            within_s=within_s,
            error=lambda _: start_failure(self.name, why, self.log()),
        )

    def stop(self) -> None:
        self._end(signal.SIGTERM)

    def kill(self) -> None:
        self._end(signal.SIGKILL)

    def pause(self) -> None:
        if self.state()["Status"] == "running":
            with engine.asking(f"pause the {self.name}"):
                self._api.pause(self.id)

    def resume(self) -> None:
        if self.state()["Paused"]:
            with engine.asking(f"resume the {self.name}"):
                self._api.unpause(self.id)

    def log(self) -> str:
        with engine.asking(f"read the log of the {self.name}"):
            return self._api.logs(self.id).decode(errors="replace")

    def state(self) -> dict[str, Any]:
        with engine.asking(f"inspect the {self.name}"):
            return dict(self._api.inspect_container(self.id)["State"])

    def run(self, *command: str) -> str:
        """Runs a command inside and returns its standard output."""
        with engine.asking(f"run {command[0]} in the {self.name}'s container"):
            run = self._api.exec_create(self.id, list(command))["Id"]
            output, errors = (
                bytes(part or b"").decode(errors="replace") for part in self._api.exec_start(run, demux=True)
            )
            status = self._api.exec_inspect(run)["ExitCode"]
        if status:
            raise Broken(mask(f"{command[0]} exited with {status}: {' '.join(command)}\n{output}{errors}"))
        return output

    def _answers(self) -> bool:
        if not (state := self.state())["Running"]:
            raise start_failure(self.name, f"it exited with status {state['ExitCode']}", self.log())
        return self._ready()

    def _end(self, number: signal.Signals) -> None:
        self.resume()
        if self.instance():
            with engine.asking(f"signal the {self.name}"):
                self._api.kill(self.id, number)
        wanted = f"the {self.name} to exit on {number.name}"
        until(wanted, lambda: not self.instance(), within_s=STOP_DEADLINE_S, error=Broken)


class DshContainer(Container):
    """Pausing DSH leaves the plugin running, as on the local lane, so it is done with a signal."""

    _is_paused = False

    def pause(self) -> None:
        self._signal("STOP")
        self._is_paused = True

    def resume(self) -> None:
        if self._is_paused:
            self._signal("CONT")
            self._is_paused = False

    def _signal(self, name: str) -> None:
        if self.instance():
            self.run("sh", "-c", f"kill -{name} $(cat {stack_volume.DSH_PID_FILE})")


class PluginProcess:
    """DSH's child. `computer` shares its volume, and stays up while DSH is down."""

    def __init__(self, dsh: Container, computer: Container, ready: Callable[[], bool]) -> None:
        self._dsh = dsh
        self._computer = computer
        self._ready = ready
        self._is_paused = False

    def instance(self) -> str | None:
        container, pid = self._dsh.instance(), self._pid()
        return f"pid {pid} in the {container}" if pid else None

    def start(self) -> None:
        def failure(_: str) -> Broken:
            why = f"it did not listen in {START_DEADLINE_S:g} s"
            return start_failure("plugin", why, self.log() or self._dsh.log())

        until("it to listen", self._ready, within_s=START_DEADLINE_S, error=failure)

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

    def log(self) -> str:
        return self._computer.run("sh", "-c", f"cat {stack_volume.PLUGIN}/plugin.log || true")

    def _pid(self) -> str | None:
        return next(iter(self._dsh.run("sh", "-c", FIND_PLUGIN).split()), None) if self._dsh.instance() else None

    def _signal(self, name: str) -> str | None:
        if pid := self._pid():
            self._dsh.run("sh", "-c", f"kill -{name} {pid} || true")
        return pid

    def _end(self, name: str) -> None:
        pid = self._signal(name)
        # Only now, or a paused plugin would do some more work before it is killed.
        self.resume()
        if pid:
            wanted = f"the plugin to exit on SIG{name}"
            until(wanted, lambda: self._pid() != pid, within_s=STOP_DEADLINE_S, error=Broken)
