import pytest

from dshm_e2e.core import Broken
from dshm_e2e.mobile.exits import crash_at_start

FRAMES = 'Traceback (most recent call last):\n  File "/src/{}/cli.py", line 7, in main\n'
RELAY, PLUGIN = FRAMES.format("dshm_relay"), FRAMES.format("dshm_plugin")


@pytest.mark.parametrize(
    ("told", "blamed"),
    [
        (
            f"The relay did not start: it exited with status 1. The end of its log:\n{RELAY}KeyError: 7",
            "The relay crashed as it started",
        ),
        (
            f"nsenter exited with 1: nsenter -t 7 dshm-plugin install\n{PLUGIN}KeyError: 7",
            "A command of the plugin crashed",
        ),
        (f"The relay did not start: it exited with status 1.\n{RELAY}OSError: [Errno 28] No space left", None),
        ("The relay did not start: it exited with status 2.\nThe port is in use.", None),
        (f"The mitmproxy did not start: it exited with status 1.\n{RELAY}KeyError: 'port'", None),
    ],
)
def test_a_start_that_fails_is_the_products_fault_only_if_its_own_code_raised(told, blamed):
    crash = crash_at_start(Broken(told))
    assert (crash and str(crash).partition("\n")[0]) == (blamed and f"{blamed}: KeyError: 7")
