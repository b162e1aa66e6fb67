"""Removes the containers, networks and volumes of a run, however it ended.

Everything carries its owner's name as a label. A cleaner process waits beside each stack for its input to close, which
SIGKILL of the harness causes too. What a crash of the machine leaves is removed by the next run.
"""

import contextlib
import secrets
import socket
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from docker.errors import NotFound

from dshm_e2e.core import Broken
from dshm_e2e.run.lanes.compose import engine

LABEL = "dshm-e2e.owner"
STATE_FIELD = 0
START_TIME_FIELD = 19


def _machine() -> str:
    """Harnesses in different containers may share an engine, and cannot see each other's processes."""
    return f"{socket.gethostname()}.{Path('/proc/self/ns/pid').stat().st_ino}"


def _life(pid: str) -> str | None:
    """Tells a running process from every other that had its id."""
    try:
        fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    except OSError:
        return None
    boot_id = Path("/proc/sys/kernel/random/boot_id").read_text().strip()
    return None if fields[STATE_FIELD] == "Z" else f"{boot_id}.{fields[START_TIME_FIELD]}"


def new_owner(pid: int) -> str:
    return f"{_machine()}/{pid}/{_life(str(pid))}/{secrets.token_hex(4)}"


def is_abandoned(owner: str) -> bool:
    """A stack that was started by hand has no owner, and is never abandoned."""
    match owner.split("/"):
        case [machine, pid, life, _]:
            return machine == _machine() and _life(pid) != life
    return False


def remove_stacks(is_doomed: Callable[[str], bool]) -> None:
    api, labelled = engine.client().api, {"label": LABEL}

    def remove(removal: Callable[[str], object], names: list[str]) -> None:
        def one(name: str) -> None:
            with contextlib.suppress(NotFound):
                removal(name)

        with ThreadPoolExecutor() as pool:
            list(pool.map(one, names))

    with engine.asking("remove a stack"):
        containers = api.containers(all=True, filters=labelled)
        doomed = [each["Id"] for each in containers if is_doomed(each["Labels"][LABEL])]
        remove(lambda name: api.remove_container(name, force=True, v=True), doomed)
        networks = api.networks(filters=labelled)
        remove(api.remove_network, [each["Id"] for each in networks if is_doomed(each["Labels"][LABEL])])
        volumes = api.volumes(filters=labelled)["Volumes"] or []
        remove(api.remove_volume, [each["Name"] for each in volumes if is_doomed(each["Labels"][LABEL])])


class StackCleaner:
    """The cleaner owns the stack, so that no other run takes for abandoned what it is still removing."""

    def __init__(self) -> None:
        self._process = subprocess.Popen(
            [sys.executable, "-c", f"import {__name__} as cleanup; cleanup.wait_and_remove()"],
            stdin=subprocess.PIPE,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
            start_new_session=True,
            text=True,
        )
        self.owner = new_owner(self._process.pid)
        assert self._process.stdin
        print(self.owner, file=self._process.stdin, flush=True)
        # While any process holds this descriptor, the cleanup waits.
        self.lease = self._process.stdin.fileno()

    def close(self) -> None:
        _, complaint = self._process.communicate()
        if self._process.returncode:
            raise Broken(f"The stack's containers were not removed:\n{complaint}")


def wait_and_remove() -> None:
    if owner := sys.stdin.read().strip():
        remove_stacks(lambda candidate: candidate == owner)
