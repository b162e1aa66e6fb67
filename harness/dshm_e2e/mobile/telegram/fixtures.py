"""The fixtures and the mark of scenarios in which the plugin talks to Telegram."""

import pytest

from dshm_e2e.mobile.scenario import Scenario
from dshm_e2e.mobile.telegram.bot_api import BotApiControl
from dshm_e2e.mobile.telegram.group import Telegram
from dshm_e2e.mobile.telegram.topic import Topic, Topics
from dshm_e2e.mobile.telegram.topic_chats import TopicChats


def pytest_configure(config: pytest.Config) -> None:
    config.addinivalue_line("markers", "telegram: the plugin's Telegram channel, against a stand-in for the Bot API")


@pytest.fixture
def telegram(dshm_scenario: Scenario) -> Telegram:
    """A new bot and group, which the plugin does not know yet."""
    return new_group(dshm_scenario)


@pytest.fixture
def topic(telegram: Telegram) -> Topic:
    """A topic of that group, with the plugin set up for it and polling."""
    return first_topic(telegram)


def new_group(scenario: Scenario) -> Telegram:
    stack = scenario.stack
    for verb in ("setup-telegram", "telegram-status", "telegram-off"):
        stack.profile.plugin.require_among("verbs", verb)
    stack.profile.require("plugin.process")
    # A topic's chat needs a workspace to be made in.
    assert stack.workspace_id
    addresses = stack.start_stand_in("telegram", f"{__package__}.server")
    bot_api, chats = BotApiControl(addresses.controls), TopicChats(stack.probe, scenario.chats)
    topics = Topics(scenario.log, scenario.faults, bot_api, chats, stack.probe, stack.model)
    telegram = Telegram(topics, stack.plugin, scenario.processes, addresses.from_plugin)
    scenario.give(bot_api=bot_api, topic_chats=chats, general=telegram.general.place)
    scenario.cleanup.callback(telegram.close)
    return telegram


def first_topic(telegram: Telegram) -> Topic:
    topic = telegram.create_topic()
    telegram.set_up(topic)
    return topic
