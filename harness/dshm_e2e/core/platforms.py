"""All that differs between kinds of machine: what cannot run where, the way round, and what is done instead.

Only Linux on x86-64 has been run. The ways of macOS are tried there too, by `harness/platform_tests`.
"""

import ctypes
import os
import platform
import select
import socket
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from dshm_e2e.core.errors import Broken

SECOND_LOOPBACK_ADDRESS = "127.0.0.254"
LOOK_PAUSE_S = 0.02
LARGE_BLOCK_BYTES = 2**20
RETURN_LARGE_BLOCKS = {"MALLOC_MMAP_THRESHOLD_": str(LARGE_BLOCK_BYTES)}
"""For a process that decodes or carries photos. Otherwise glibc keeps their freed blocks, in each thread's arena."""
_M_MMAP_THRESHOLD = -3
_IN_MODIFY, _IN_MOVED_TO, _IN_CREATE = 0x2, 0x80, 0x100
_WAY_ROUND = "Use an x86-64 Linux container or virtual machine (`docker run --platform linux/amd64`), or WSL 2."


def is_linux() -> bool:
    """Only Linux has what moves a process's clocks, holds its writes and gives it a small disk."""
    return platform.system() == "Linux"


def obstacle_outside_linux(what: str) -> str | None:
    return None if is_linux() else f"{what} needs Linux. {_WAY_ROUND}"


def obstacles_to_services() -> list[str]:
    if platform.system() not in ("Linux", "Darwin"):
        return [f"The harness runs on Linux and macOS only. {_WAY_ROUND}"]
    try:
        socket.create_server((SECOND_LOOPBACK_ADDRESS, 0)).close()
    except OSError:
        cause = f"The harness makes some calls from {SECOND_LOOPBACK_ADDRESS}, and this machine lacks that address."
        return [f"{cause} On macOS, add it until the next boot: sudo ifconfig lo0 alias {SECOND_LOOPBACK_ADDRESS}"]
    return []


def obstacles_to_phone() -> list[str]:
    if platform.machine() == "x86_64" or not is_linux():
        return []
    cause = f"Reading or building an APK needs aapt2, which Google does not build for Linux on {platform.machine()}."
    return [f"{cause} {_WAY_ROUND} Scenarios with no phone, such as `-m contract`, do not need it."]


def large_page_flags() -> list[str]:
    """Any other system's JVM refuses to start with this one."""
    return ["-XX:+UseTransparentHugePages"] if is_linux() else []


def return_large_blocks() -> None:
    """Does for this process what `RETURN_LARGE_BLOCKS` does for a new one."""
    if is_linux():
        ctypes.CDLL(None).mallopt(_M_MMAP_THRESHOLD, LARGE_BLOCK_BYTES)


def thread_states(pid: int) -> list[str]:
    """As `ps` writes them. macOS shows threads only to root, so there a busy process is one running thread."""
    import psutil  # Here, since the image of the harness's servers has none.

    letters = {psutil.STATUS_RUNNING: "R", psutil.STATUS_DISK_SLEEP: "D", psutil.STATUS_STOPPED: "T"}
    states = []
    with suppress(psutil.NoSuchProcess):
        if not is_linux():
            return ["R" if psutil.Process(pid).cpu_percent(LOOK_PAUSE_S) > 10 else "S"]
        for thread in psutil.Process(pid).threads():
            with suppress(psutil.NoSuchProcess):
                states.append(letters.get(psutil.Process(thread.id).status(), "S"))
    return states


def change_waiter(file: Path, server: socket.socket) -> Callable[[], bool]:
    """It waits until the file may have changed or the server has a client, and returns whether it has one.

    Linux reports each change. Elsewhere the wait is only a short pause.
    """
    if not is_linux():
        return lambda: bool(select.select([server], [], [], LOOK_PAUSE_S)[0])
    libc = ctypes.CDLL(None, use_errno=True)
    changes, kinds = libc.inotify_init(), _IN_MODIFY | _IN_MOVED_TO | _IN_CREATE
    if changes < 0 or libc.inotify_add_watch(changes, bytes(file.parent), kinds) < 0:
        raise Broken(f"Cannot watch {file.parent}: {os.strerror(ctypes.get_errno())}. Check the limits in fs.inotify.")

    def wait() -> bool:
        while server not in select.select([changes, server], [], [])[0]:
            if file.name.encode() in os.read(changes, 2**16):
                return False
        return True

    return wait
