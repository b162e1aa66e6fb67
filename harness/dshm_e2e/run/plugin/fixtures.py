"""The fixtures that scenarios ask for."""

import re
from collections.abc import Iterator
from typing import Literal

import pytest

from dshm_e2e.mobile.chat import Chat
from dshm_e2e.mobile.computer import Computer, Route
from dshm_e2e.mobile.handset import Handset
from dshm_e2e.mobile.network import Network
from dshm_e2e.mobile.phone import Phone
from dshm_e2e.mobile.phone_witness import PhoneWitness
from dshm_e2e.mobile.rig import RIG, Rig
from dshm_e2e.mobile.stack import Stack
from dshm_e2e.mobile.user import User
from dshm_e2e.run.lanes import real_phone, startup
from dshm_e2e.run.options import Options
from dshm_e2e.run.plugin.selection import SETUP_FAILURE, wanted
from dshm_e2e.run.report.run import FACTS


@pytest.fixture(scope="session")
def _running_lane(pytestconfig: pytest.Config, request: pytest.FixtureRequest) -> Iterator[startup.RunningLane]:
    if SETUP_FAILURE in pytestconfig.stash:
        raise pytestconfig.stash[SETUP_FAILURE]
    with startup.started(Options.of(pytestconfig.option), with_phone=wanted(request.session, "handset")) as lane:
        pytestconfig.stash[FACTS].update(lane.facts)
        yield lane


@pytest.fixture(scope="session")
def stack(_running_lane: startup.RunningLane) -> Stack:
    """This worker's services."""
    return _running_lane.stack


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
def route(handset: Handset) -> Route:
    """How the phone reaches the computer. Parametrize `route` to run a scenario on `direct` too."""
    return "relay" if handset.trusts_test_relay else "direct"


@pytest.fixture
def own_photo(pytestconfig: pytest.Config) -> bytes | None:
    """The picture given with `--photo`."""
    photo = Options.of(pytestconfig.option).photo
    return photo.read_bytes() if photo else None


@pytest.fixture
def own_photo_name(pytestconfig: pytest.Config) -> str | None:
    """Its name, with an underscore for each character that Android's shared storage does not take."""
    photo = Options.of(pytestconfig.option).photo
    return re.sub(r'^\.|[\\\x00-\x1f"*:<>?|]', "_", photo.name) if photo else None


def _handset_scope(fixture_name: str, config: pytest.Config) -> Literal["function", "session"]:
    return "function" if real_phone.is_lent(config.option.appium) else "session"


@pytest.fixture(scope=_handset_scope)
def handset(stack: Stack, _running_lane: startup.RunningLane, pytestconfig: pytest.Config) -> Iterator[Handset]:
    """This worker's phone, or the one that a Grid has lent to this scenario."""
    handset = _running_lane.handset()
    pytestconfig.stash[FACTS].update(handset.facts)
    yield handset
    handset.device.close()


@pytest.fixture
def unpaired_phone(rig: Rig, handset: Handset) -> Phone:
    """A phone whose app is as just installed."""
    phone = Phone(rig, handset.device, trusts_test_relay=handset.trusts_test_relay)
    rig.phone = PhoneWitness(handset, phone.shade)
    rig.phone.begin()
    return phone


@pytest.fixture
def phone(unpaired_phone: Phone, computer: Computer, route: Route, chat: Chat) -> Phone:
    """Paired as a new device, and showing the chat list. `chat` comes first so that the list has it at once."""
    unpaired_phone.pair(computer.invite(route))
    return unpaired_phone


@pytest.fixture
def user(rig: Rig, unpaired_phone: Phone) -> User:
    """The person who holds the phone. Ask for `phone` too, to have it paired."""
    return User(rig, unpaired_phone)
