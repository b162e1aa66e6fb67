import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from dshm_e2e.core import until
from dshm_e2e.core.processes import Sandbox

HARNESS = """
import time
from dshm_e2e.core.processes import Sandbox
with Sandbox() as sandbox:
    started = sandbox.subdirectory("part") / "started"
    sandbox.child("part", ["sh", "-c", "trap '' TERM INT; sleep 600 & touch started; wait"], started.exists).start()
    print(sandbox.directory, flush=True)
    time.sleep(600)
"""


def alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


@pytest.mark.parametrize("ending", [signal.SIGKILL, signal.SIGTERM])
def test_nothing_outlives_the_harness(ending):
    with subprocess.Popen([sys.executable, "-c", HARNESS], stdout=subprocess.PIPE, text=True) as harness:
        directory = Path(harness.stdout.readline().strip())
        family = psutil.Process(harness.pid).children(recursive=True)
        assert len(family) >= 3
        harness.send_signal(ending)
    until("the processes to end", lambda: not any(map(alive, family)))
    until("the directory to go", lambda: not directory.exists())


def test_two_sandboxes_share_no_port(sandbox):
    with Sandbox() as other:
        assert not {sandbox.port() for _ in range(12)} & {other.port() for _ in range(12)}
