"""Frees what a scenario held once it has ended, so that a worker's memory does not grow with its scenarios."""

import gc
from collections.abc import Generator

import pytest

from dshm_e2e.core import platforms
from dshm_e2e.mobile.fixtures import SCENARIO
from dshm_e2e.run.plugin.verdict import JUDGEMENT


def pytest_configure() -> None:
    platforms.return_large_blocks()


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_protocol(item: pytest.Item) -> Generator[None, object, object]:
    """pytest keeps every item to the end of the run, and would keep its history and logs with it."""
    result = yield
    if JUDGEMENT in item.stash:
        del item.stash[JUDGEMENT]
    if SCENARIO in item.stash:
        del item.stash[SCENARIO]
        # A scenario's parts refer to each other, and Python looks for old cycles by their number, not by their size.
        gc.collect()
    return result
