"""This machine, and what its processes use."""

import contextlib
import os
import platform
import re
import time
from pathlib import Path

import psutil

from dshm_e2e.core import Broken, until
from dshm_e2e.core.processes import Child
from dshm_e2e.run.bench.benchmark import MB

LOAD_SAMPLE_S = 0.5
RESTING_CORES = 0.1


def described() -> str:
    model = re.search(r"model name\s*: (.*)", Path("/proc/cpuinfo").read_text())
    return (
        f"{model[1] if model else platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
        f"{psutil.virtual_memory().total / 2**30:.0f} GiB; {psutil.cpu_percent(LOAD_SAMPLE_S):.0f}% busy at the start"
    )


def family(pid: int) -> list[psutil.Process]:
    """The process and all its descendants."""
    process = psutil.Process(pid)
    return [process, *process.children(recursive=True)]


def cpu_s(pid: int) -> float:
    """With its living descendants. Each process's own clock counts nanoseconds, where /proc counts hundredths."""
    total = 0.0
    for process in family(pid):
        with contextlib.suppress(OSError):
            total += time.clock_gettime(~process.pid << 3 | 2)  # what clock_getcpuclockid(3) returns
    return total


def wait_for_rest() -> None:
    """Until the processes that this one started have next to nothing to do."""

    def load() -> float:
        before = cpu_s(os.getpid())
        time.sleep(LOAD_SAMPLE_S)
        return abs(cpu_s(os.getpid()) - before) / LOAD_SAMPLE_S

    until("the stack to come to rest", load, lambda cores: cores < RESTING_CORES, error=Broken)


def peak_mb(child: Child) -> float:
    """The most that it has had resident."""
    status = Path(f"/proc/{pid_of(child)}/status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / MB


def pid_of(child: Child) -> int:
    if not (pid := child.pid):
        raise Broken(f"The {child.name} has ended. Its log:\n{child.log()}")
    return pid
