"""The fixtures of scenarios in which the plugin talks to Telegram."""

from collections.abc import Iterator

import pytest

from dshm_e2e.mobile.computer import Computer
from dshm_e2e.mobile.rig import Rig
from dshm_e2e.mobile.telegram.group import Telegram
from dshm_e2e.mobile.telegram.topic import Topic
from dshm_e2e.mobile.telegram.witness import TelegramWitness


@pytest.fixture
def telegram(rig: Rig, computer: Computer) -> Iterator[Telegram]:
    """A new bot and group, which the plugin does not know yet."""
    # A topic's chat needs a workspace to be made in.
    assert rig.stack.workspace_id
    rig.telegram = TelegramWitness(rig.stack, rig.chat_ids)
    telegram = Telegram(rig, computer, rig.telegram)
    yield telegram
    telegram.close()


@pytest.fixture
def topic(telegram: Telegram) -> Topic:
    """A topic of that group, with the plugin set up for it and polling."""
    topic = telegram.create_topic()
    telegram.set_up(topic)
    return topic
