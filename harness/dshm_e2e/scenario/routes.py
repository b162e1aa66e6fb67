"""The mark for scenarios in which it matters how the phone reaches the computer."""

import pytest

both_routes = pytest.mark.parametrize("route", ["relay", "direct"])
