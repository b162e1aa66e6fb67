"""The fixtures of the relay's contract."""

import time
from collections.abc import Iterator

import pytest

from dshm_e2e.mobile.history.history import History
from dshm_e2e.mobile.relay.client import Relay, RelayRoute
from dshm_e2e.mobile.stack import Stack
from dshm_e2e.run.report import evidence


@pytest.fixture(scope="session")
def _relay_with_routes(stack: Stack) -> tuple[Relay, RelayRoute, RelayRoute]:
    relay = Relay(stack.addresses.relay, stack.services["relay"], stack.relay)
    return relay, relay.provision(), relay.provision()


@pytest.fixture
def relay(
    stack: Stack, request: pytest.FixtureRequest, _relay_with_routes: tuple[Relay, RelayRoute, RelayRoute]
) -> Iterator[Relay]:
    """A fresh relay process. The stack's own connector is kept away from it, and the plugin is not restarted."""
    relay = _relay_with_routes[0]
    stack.used = True
    stack.links.set_enabled("connector", False)
    relay.renew()
    request.node.stash[evidence.OWN_HISTORY] = History(began=time.time(), exchanges=relay.dialer.exchanges)
    yield relay
    relay.hang_up()
    stack.links.set_enabled("connector", True)
    evidence.attach_text("relay log", relay.log())


@pytest.fixture
def relay_route(relay: Relay, _relay_with_routes: tuple[Relay, RelayRoute, RelayRoute]) -> RelayRoute:
    """A provisioned route that is offline."""
    return _relay_with_routes[1]


@pytest.fixture
def other_relay_route(relay: Relay, _relay_with_routes: tuple[Relay, RelayRoute, RelayRoute]) -> RelayRoute:
    return _relay_with_routes[2]
