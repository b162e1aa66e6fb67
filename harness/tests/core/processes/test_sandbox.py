import signal
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from dshm_e2e.core.errors import Broken
from dshm_e2e.core.processes import Sandbox
from dshm_e2e.core.waiting import until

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


def test_a_part_that_fails_to_start_is_named_with_the_end_of_its_log(sandbox):
    child = sandbox.child("relay", ["sh", "-c", "seq 100; echo no such key; exit 3"], lambda: False)
    with pytest.raises(Broken, match=r"(?s)The relay did not start: it exited with status 3.*100\nno such key$"):
        child.start()


def test_a_missing_program_is_named(sandbox):
    with pytest.raises(Broken, match=r"The relay did not start: .*no-such-program"):
        sandbox.child("relay", ["no-such-program"], lambda: False).start()


def test_two_sandboxes_share_no_port(sandbox):
    with Sandbox() as other:
        assert not {sandbox.port() for _ in range(12)} & {other.port() for _ in range(12)}
