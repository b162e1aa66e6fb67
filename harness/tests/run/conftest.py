import pytest

from dshm_e2e.run import cli


@pytest.fixture
def invoke():
    """Runs a verb of `dshm-e2e` in this process, and returns its exit status. Its errors are raised."""
    return lambda verb, *words: cli.load(verb).main(words, standalone_mode=False)
