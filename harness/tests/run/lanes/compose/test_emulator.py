"""The container's first process, with stand-ins for the two programs that it runs."""

import os
import signal
import subprocess
import sys

import psutil
import pytest

from dshm_e2e.core import until
from dshm_e2e.core.sources import ANDROID

# SIGUSR2 is Android shutting down; SIGHUP is a crash.
STAND_IN = f"""#!{sys.executable}
import os, signal, sys
signal.signal(signal.SIGUSR2, lambda *_: sys.exit(0))
signal.signal(signal.SIGHUP, lambda *_: sys.exit(3))
with open(sys.argv[0] + ".pids", "a") as pids:
    print(os.getpid(), file=pids)
signal.pause()
"""


@pytest.fixture
def started(tmp_path):
    def pids(program, count):
        file = tmp_path / f"{program}.pids"
        file.touch()
        return until(f"{count} starts", lambda: list(map(int, file.read_text().split())), lambda p: len(p) == count)

    return pids


@pytest.fixture
def container(tmp_path, started):
    for program in ("appium", "emulator"):
        (tmp_path / program).write_text(STAND_IN)
        (tmp_path / program).chmod(0o755)
    command = [sys.executable, "-B", "-c", "import sys, entrypoint; sys.exit(entrypoint.supervise())"]
    environment = {**os.environ, "PATH": str(tmp_path)}
    with subprocess.Popen(command, cwd=ANDROID / "emulator", env=environment, stderr=subprocess.PIPE) as process:
        started("appium", 1)
        yield process
        process.terminate()


def test_a_phone_that_was_switched_off_waits_for_the_power_button(container, started):
    (first,) = started("emulator", 1)
    os.kill(first, signal.SIGUSR2)
    until("the emulator to be reaped", lambda: not psutil.pid_exists(first))
    container.send_signal(signal.SIGUSR1)
    children = [started("emulator", 2)[1], *started("appium", 1)]

    container.terminate()
    assert container.wait(30) == 0
    assert not any(map(psutil.pid_exists, children))


@pytest.mark.parametrize(("program", "words"), [("emulator", b"The emulator"), ("appium", b"Appium")])
def test_a_crash_ends_the_container_and_says_whose(container, started, program, words):
    os.kill(started(program, 1)[0], signal.SIGHUP)
    assert container.communicate(timeout=30)[1] == words + b" exited with 3\n"
    assert container.returncode == 1
