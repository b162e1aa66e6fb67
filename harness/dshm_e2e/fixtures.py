"""The fixtures that scenarios ask for."""

from collections.abc import Iterator

import pytest

from dshm_e2e.options import Options
from dshm_e2e.report.run import FACTS
from dshm_e2e.scenario.chat import Chat
from dshm_e2e.scenario.computer import Computer, Route
from dshm_e2e.scenario.network import Network
from dshm_e2e.scenario.rig import Rig
from dshm_e2e.stack import Stack

RIG = pytest.StashKey[Rig]()


@pytest.fixture(scope="session")
def stack(pytestconfig: pytest.Config) -> Iterator[Stack]:
    """This worker's services."""
    with Stack(Options.of(pytestconfig.option)) as stack:
        pytestconfig.stash[FACTS].update(stack.facts())
        yield stack


@pytest.fixture
def rig(stack: Stack, request: pytest.FixtureRequest) -> Rig:
    """A fresh relay and plugin, and a history. The promises are checked after every test that uses it."""
    rig = request.node.stash[RIG] = Rig(stack)
    rig.begin()
    return rig


@pytest.fixture
def computer(rig: Rig) -> Iterator[Computer]:
    computer = Computer(rig)
    yield computer
    rig.stack.heal()
    computer.close()


@pytest.fixture
def network(rig: Rig) -> Network:
    return Network(rig)


@pytest.fixture
def chat(computer: Computer) -> Chat:
    """A chat with a unique title and one finished turn."""
    return computer.create_chat()


@pytest.fixture
def route() -> Route:
    """How the phone reaches the computer. Parametrize `route` to run a scenario on `direct` too."""
    return "relay"
