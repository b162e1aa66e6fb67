"""Tests that need a Docker engine, and so are not part of `make test`."""

import pytest

from dshm_e2e.mobile.stack import usable_lane
from dshm_e2e.run.lanes.compose import ComposeLane, engine
from dshm_e2e.run.options import Options


@pytest.fixture(scope="session", autouse=True)
def docker():
    options = Options(lane="compose")
    usable_lane(options)
    ComposeLane.prepare(options)
    return engine.client()
