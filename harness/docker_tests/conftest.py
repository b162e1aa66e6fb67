"""Tests that need a Docker engine, and so are not part of `make test`."""

import pytest

from dshm_e2e.lanes.compose import ComposeLane, engine
from dshm_e2e.options import Options
from dshm_e2e.stack import usable_lane


@pytest.fixture(scope="session", autouse=True)
def docker():
    options = Options(lane="compose")
    usable_lane(options)
    ComposeLane.prepare(options)
    return engine.client()
