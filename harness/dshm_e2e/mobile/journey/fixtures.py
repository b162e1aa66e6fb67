"""The fixtures of a journey."""

from functools import partial

import pytest

from dshm_e2e.mobile.app.phone import Phone
from dshm_e2e.mobile.chat import Chat
from dshm_e2e.mobile.computer import Computer, Route
from dshm_e2e.mobile.journey.agent import Agent
from dshm_e2e.mobile.journey.commands import ChatCommands
from dshm_e2e.mobile.journey.composing import Composing
from dshm_e2e.mobile.journey.connection import Pairing
from dshm_e2e.mobile.journey.coping import Coping
from dshm_e2e.mobile.journey.injection import PointFaults
from dshm_e2e.mobile.journey.journey import Journey
from dshm_e2e.mobile.journey.moving_on import MovingOn
from dshm_e2e.mobile.journey.pairing_again import PairingAgain
from dshm_e2e.mobile.journey.wanderer import Wanderer
from dshm_e2e.mobile.scenario import Scenario


@pytest.fixture
def other_chat(computer: Computer) -> Chat:
    """A second chat, like `chat`."""
    return computer.create_chat("Other")


@pytest.fixture
def journey(dshm_scenario: Scenario, unpaired_phone: Phone, route: Route) -> Journey:
    """Its phone is not paired yet."""
    scenario, phone = dshm_scenario, unpaired_phone
    coping, agent, commands = _collaborators(scenario)
    invite, views = partial(scenario.computer.invite, route), scenario.stack.profile.app.views
    moving_on = MovingOn(coping, phone, scenario.network, views)
    made = Journey(
        scenario.log,
        partial(scenario.observers.history, whole=False),
        phone,
        scenario.chats,
        coping,
        agent,
        Pairing(scenario.log, coping, phone.device, scenario.foreground, invite, views),
        Composing(coping, phone, agent, views),
        commands,
        PointFaults(coping, agent, phone, scenario.network, scenario.computer, moving_on),
    )
    scenario.give(journey=made)
    return made


@pytest.fixture
def wanderer(
    dshm_scenario: Scenario, phone: Phone, chat: Chat, other_chat: Chat, route: Route, request: pytest.FixtureRequest
) -> Wanderer:
    """The user of a walk, with two chats."""
    scenario, views = dshm_scenario, dshm_scenario.stack.profile.app.views
    coping, agent, commands = _collaborators(scenario)
    commands.keep_default_model(chat)
    log, foreground, inspection = scenario.log, scenario.foreground, scenario.inspection

    def pair() -> None:
        phone.pair(scenario.computer.invite(route), by_name=bool(request.node.get_closest_marker("by_name")))

    def refused() -> int:
        return sum(each.traps.count_refused() for each in scenario.stack.writes.values())

    history = partial(scenario.observers.history, whole=False)
    again = PairingAgain(log, history, phone.device.screen, foreground, inspection, coping, views, pair, refused)
    return Wanderer(log, phone, foreground, inspection, coping, commands, scenario.chats, agent, views, again)


def _collaborators(scenario: Scenario) -> tuple[Coping, Agent, ChatCommands]:
    app, probe = scenario.stack.profile.app.require("screen", "same_words"), scenario.stack.probe
    screen, foreground, requests = scenario.phone.device.screen, scenario.foreground, scenario.requests
    coping, agent = Coping(screen, scenario.inspection, foreground, requests, app), Agent(probe)
    chats, cleanup = scenario.chats, scenario.cleanup
    return coping, agent, ChatCommands(coping, screen, foreground, agent, chats, probe, requests, cleanup, app.views)
