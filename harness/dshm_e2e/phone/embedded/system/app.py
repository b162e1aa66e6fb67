"""The app's one process, as the system's rules see it: started when needed, and liable to die."""

from collections.abc import Awaitable, Callable
from typing import Any, Protocol

from dshm_e2e.phone.embedded.system.logcat import LogBuffer
from dshm_e2e.phone.embedded.system.manifest import USER


class ProcessHandle(Protocol):
    @property
    def pid(self) -> int: ...

    def send(self, call: str, /, **arguments: object) -> None:
        """Queues a command. Commands are carried out in order, once the process is ready."""

    def ask(self, call: str, /, **arguments: object) -> Awaitable[Any]: ...

    def kill(self) -> None:
        """Returns once it is dead."""


type ProcessFactory = Callable[[], ProcessHandle]


class AppProcess:
    def __init__(self, package: str, log: LogBuffer, start: ProcessFactory, on_death: Callable[[bool], None]) -> None:
        """`on_death` is told whether it was a crash."""
        self._package = package
        self._log = log
        self._start = start
        self._on_death = on_death
        self.process: ProcessHandle | None = None

    def running(self, purpose: str, component: str) -> ProcessHandle:
        if self.process is None:
            self.process = self._start()
            target = f"{{{self._package}/{component}}}"
            self.note(f"Start proc {self.process.pid}:{self._package}/{USER} for {purpose} {target}")
        return self.process

    def send(self, call: str, /, **arguments: object) -> None:
        """For what a dead process need not hear."""
        if self.process:
            self.process.send(call, **arguments)

    def crash(self, thread: str, trace: str) -> None:
        if self.process:
            report = f"FATAL EXCEPTION: {thread}\nProcess: {self._package}, PID: {self.process.pid}\n{trace}"
            self._log.write("E", "AndroidRuntime", report, self.process.pid)
            self.kill(crashed=True)

    def kill(self, reason: str | None = None, *, crashed: bool = False) -> None:
        """With a reason it is the system's own doing, and logged as that."""
        process, self.process = self.process, None
        if process is None:
            return
        process.kill()
        if reason:
            self.note(f"Killing {process.pid}:{self._package}/{USER} (adj 0): {reason}")
        else:
            self.note(f"Process {self._package} (pid {process.pid}) has died: fg  TOP")
        self._on_death(crashed)

    def note(self, message: str, level: str = "I") -> None:
        self._log.write(level, "ActivityManager", message)
