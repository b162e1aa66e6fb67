"""Scenarios in which a part dies unasked. `run/plugin/test_new_stack.py` runs them, and checks what each is told."""

import os
import signal
from pathlib import Path

import psutil
import pytest

from dshm_e2e.core import until

RIG = ["toxiproxy", "mitmproxy", "model", "log follower"]


def wait_in_vain(pid):
    """Without the check for exits this ends as `Wanted nothing`."""
    os.kill(int(pid), signal.SIGKILL)
    until("nothing", lambda: False)


@pytest.mark.parametrize("part", RIG)
def test_rig(stack, computer, part):
    wait_in_vain(stack.rig_parts[part].pid)


def test_rig_unnoticed_by_any_step(stack, computer):
    stack.rig_parts["toxiproxy"].kill()


@pytest.mark.parametrize("part", ["relay", "plugin", "dsh"])
def test_product(stack, computer, part):
    wait_in_vain(stack.services[part].instance().split()[1])


def test_dsh_that_cannot_start_again(stack, computer):
    home = Path(psutil.Process(stack.services["dsh"].pid).environ()["DSH_HOME"])
    with computer.down("dsh"):
        (home / "profiles" / "web" / "cordis.patch.yml").write_text("")


def test_phone(phone, handset):
    wait_in_vain(handset.rig_parts["embedded phone"].pid)


def test_jvm(phone):
    wait_in_vain(phone.device.app.pid())


def test_app(phone):
    phone.device.app.kill()
    until("nothing", lambda: False)


def test_afterwards(phone, chat):
    phone.send(chat, "Work").finish("Done")
