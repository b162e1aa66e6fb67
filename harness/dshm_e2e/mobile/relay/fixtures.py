"""The fixtures of the relay's contract."""

from collections.abc import Iterator

import pytest

from dshm_e2e.core.attachments import attach_text
from dshm_e2e.mobile.exchanges import Exchange
from dshm_e2e.mobile.relay.client import Relay, RelayRoute
from dshm_e2e.mobile.stack.stack import Stack

UPGRADES = pytest.StashKey[list[Exchange]]()
"""A test of the relay alone has no other history."""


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
    request.node.stash[UPGRADES] = relay.dialer.exchanges
    yield relay
    relay.hang_up()
    stack.links.set_enabled("connector", True)
    attach_text("relay log", relay.log())


@pytest.fixture
def relay_route(relay: Relay, _relay_with_routes: tuple[Relay, RelayRoute, RelayRoute]) -> RelayRoute:
    """A provisioned route that is offline."""
    return _relay_with_routes[1]


@pytest.fixture
def other_relay_route(relay: Relay, _relay_with_routes: tuple[Relay, RelayRoute, RelayRoute]) -> RelayRoute:
    return _relay_with_routes[2]
