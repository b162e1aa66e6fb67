"""Leads a sandbox's process group. When its input closes, it kills the group and removes the sandbox's directory.

The input closes however the harness ends, SIGKILL included. Run as a script, with the standard library alone.
"""

import os
import shutil
import signal
import sys
import time

REMOVAL_TRIES = 50

if __name__ == "__main__":
    for ignored in (signal.SIGHUP, signal.SIGINT, signal.SIGTERM):
        signal.signal(ignored, signal.SIG_IGN)
    sys.stdin.read()
    group = os.getpid()
    if os.fork():
        os.wait()
    else:
        # A leader cannot leave its group, so a child does, and lives on to remove the directory.
        os.setsid()
        os.killpg(group, signal.SIGKILL)
        for _ in range(REMOVAL_TRIES):
            shutil.rmtree(sys.argv[1], ignore_errors=True)
            if not os.path.lexists(sys.argv[1]):
                break
            time.sleep(0.1)
