"""The fixtures of scenarios that use the API without a phone."""

from collections.abc import Iterator

import pytest

from dshm_e2e.mobile.api.client import Client
from dshm_e2e.mobile.api.host import Host
from dshm_e2e.mobile.computer import Computer
from dshm_e2e.mobile.rig import Rig


@pytest.fixture
def host(rig: Rig, computer: Computer) -> Iterator[Host]:
    host = Host(rig, computer)
    yield host
    host.close()


@pytest.fixture
def client(host: Host) -> Client:
    """A new device with every right."""
    return host.pair()
