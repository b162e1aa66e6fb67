"""What the scenarios chosen for this run need."""

import pytest

from dshm_e2e.core import Broken

SETUP_FAILURE = pytest.StashKey[Broken]()
"""Why it could not be fetched or built. Each scenario then breaks with this, which puts it in the report."""


def wanted(session: pytest.Session, fixture: str) -> bool:
    return any(fixture in getattr(item, "fixturenames", ()) for item in session.items)
