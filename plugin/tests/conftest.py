from contextlib import closing

import pytest

from dshm_plugin.state.connection import open_state


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """The plugin keeps copies of two files there."""
    monkeypatch.setenv("HOME", str(tmp_path_factory.mktemp("home")))


@pytest.fixture
def state_path(tmp_path):
    return tmp_path / "state.db"


@pytest.fixture
def db(state_path):
    with closing(open_state(state_path)) as db:
        db.execute("PRAGMA synchronous = OFF")
        yield db
