"""The pytest plugin that gives the next scenario a new stack and phone, once a part is gone for good."""

from collections.abc import Generator
from contextlib import suppress

import pytest

from dshm_e2e.mobile.stack.handset import Handset
from dshm_e2e.mobile.stack.stack import Stack


@pytest.hookimpl(wrapper=True, trylast=True)
def pytest_runtest_teardown(item: pytest.Item) -> Generator[None]:
    owners = [each for each in (getattr(item, "funcargs", None) or {}).values() if isinstance(each, Stack | Handset)]
    parts = [part for owner in owners for part in owner.rig_parts.values()]
    # The scenario's end has tried to start it. Its home, which may be what keeps it down, goes with the stack.
    parts += [owner.services["dsh"] for owner in owners if isinstance(owner, Stack)]
    if all(part.instance() for part in parts):
        yield
        return
    # What cannot be undone on a broken stack goes away with it.
    with suppress(Exception):
        yield
    with suppress(Exception):
        item.session._setupstate.teardown_exact(None)  # As after the last test. pytest has no public way to ask.
