"""These tests share one real DSH. Each gets a device and a chat of its own, and leaves the plugin running."""

import pytest
from live_plugin import Host

from dshm_e2e.core.processes.sandbox import Sandbox


@pytest.fixture(scope="session")
def shared_host():
    with Sandbox() as sandbox:
        host = Host(sandbox)
        host.set_up()
        yield host


@pytest.fixture
def host(shared_host):
    start = len(shared_host.log())
    yield shared_host
    shared_host.probe.heal()
    assert "Traceback" not in shared_host.log()[start:]


@pytest.fixture
def phone(host):
    return host.phone()


@pytest.fixture
def chat(host):
    return host.chat()
