"""What a run leaves in the engine, however it ends."""

import os
import subprocess
import sys

from dshm_e2e.core import until
from dshm_e2e.run.lanes.compose import cleanup

START_A_STACK = """
import sys
from dshm_e2e.run.options import Options
from dshm_e2e.run.lanes import startup

with startup.started(Options(lane="compose")):
    sys.stdin.read()
"""


def owned(docker):
    """Each kind's owners."""
    api, labelled = docker.api, {"label": cleanup.LABEL}
    kinds = {
        "containers": api.containers(all=True, filters=labelled),
        "networks": api.networks(filters=labelled),
        "volumes": api.volumes(filters=labelled)["Volumes"] or [],
    }
    return {(kind, each["Labels"][cleanup.LABEL]) for kind, found in kinds.items() for each in found}


def test_a_run_killed_while_it_starts_leaves_nothing(docker):
    others = owned(docker)
    with subprocess.Popen([sys.executable, "-c", START_A_STACK], stdin=subprocess.PIPE) as run:
        try:
            until("three kinds", lambda: owned(docker) - others, lambda new: len(new) == 3, within_s=120)
        finally:
            run.kill()

    until("nothing left", lambda: owned(docker) - others, lambda left: not left, within_s=120)


def test_the_next_run_removes_what_a_crash_left_and_spares_a_living_runs(docker):
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE) as crashed:
        dead, living = cleanup.new_owner(crashed.pid), cleanup.new_owner(os.getpid())
    for owner in (dead, living):
        docker.volumes.create(labels={cleanup.LABEL: owner})

    cleanup.remove_stacks(cleanup.is_abandoned)

    left = {owner for _, owner in owned(docker)} & {dead, living}
    cleanup.remove_stacks(lambda owner: owner == living)
    assert left == {living}
