"""A scratch directory, some ports and a process group that all end together."""

import subprocess
import sys
import tempfile
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Self

from dshm_e2e.core.processes.child import Child
from dshm_e2e.core.processes.ports import PortBlock

GROUP_LEADER = Path(__file__).with_name("group_leader.py")


class Sandbox:
    def __init__(self) -> None:
        self._ports = PortBlock()
        self.directory = Path(tempfile.mkdtemp(prefix="dshm-")).resolve()
        self._children: list[Child] = []
        self._leader = subprocess.Popen(
            [sys.executable, "-I", "-S", GROUP_LEADER, self.directory],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            process_group=0,
        )

    def port(self) -> int:
        return self._ports.take()

    def subdirectory(self, name: str) -> Path:
        path = self.directory / name
        path.mkdir(mode=0o700, parents=True, exist_ok=True)
        return path

    def child(
        self, name: str, command: Sequence[str | Path], ready: Callable[[], bool], env: Mapping[str, str] | None = None
    ) -> Child:
        """A process, not yet started, that runs in the subdirectory of its name. `env` is its whole environment."""
        child = Child(name, command, ready, self.subdirectory(name), self._leader.pid, env)
        self._children.append(child)
        return child

    def popen(self, command: Sequence[str], *, stdout: int, stderr: int) -> subprocess.Popen[str]:
        """A process that runs in the caller's directory, and ends with the sandbox if not before."""
        return subprocess.Popen(
            command,
            stdin=subprocess.DEVNULL,
            stdout=stdout,
            stderr=stderr,
            encoding="utf-8",
            errors="replace",
            process_group=self._leader.pid,
        )

    def close(self) -> None:
        # The leader's output ends only once the directory is gone.
        self._leader.communicate()
        for child in self._children:
            child.kill()
        self._ports.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
