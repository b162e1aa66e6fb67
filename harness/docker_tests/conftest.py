"""Tests that need a Docker engine, and so are not part of `make test`."""

import pytest

from dshm_e2e.run.lanes import startup
from dshm_e2e.run.lanes.compose import engine
from dshm_e2e.run.options import Options


@pytest.fixture(scope="session", autouse=True)
def docker():
    startup.prepare(Options(lane="compose"))
    return engine.client()
