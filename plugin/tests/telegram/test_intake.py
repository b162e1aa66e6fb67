"""The poller against the stand-in, with a responder that only notes what it is given."""

import time
from contextlib import aclosing, closing
from email.utils import formatdate

import pytest
from aiohttp.test_utils import TestServer

from dshm_e2e.mobile.telegram.server import StandIn, api_application
from dshm_plugin.config import Telegram
from dshm_plugin.state import telegram_access
from dshm_plugin.state.database import Database
from dshm_plugin.telegram import intake
from dshm_plugin.telegram.bot import Bot

TOKEN = "7000000001:" + "t" * 35
GROUP = -1001234567890
LONG = "x" * 4096


class World:
    def __init__(self):
        self.stand_in, self.taken, self.their_lead_s = StandIn(), [], 0
        self.stand_in.reset(TOKEN)
        self.stand_in.add_group(GROUP, [1, 2])

    def write(self, text, user_id=1, ago_s=0):
        date = int(time.time() + self.their_lead_s - ago_s)
        self.stand_in.api.write(GROUP, 0, user_id, {"text": text, "date": date})

    async def date_reply(self, _, response):
        response.headers["Date"] = formatdate(time.time() + self.their_lead_s, usegmt=True)

    async def take(self, pieces):
        self.taken.append(len(pieces))

    async def refuse_early(self, _):
        self.taken.append("early")

    async def until_in_dsh(self, _):
        pass

    async def poll(self, times):
        for _ in range(times):
            await self.intake.poll()


@pytest.fixture
async def world(state_path, monkeypatch):
    for name in "intake.NEXT_PIECE_WAIT_S", "intake.NEXT_PIECE_POLL_S", "intake.FIRST_RETRY_S", "bot.LONG_POLL_S":
        monkeypatch.setattr(f"dshm_plugin.telegram.{name}", 0)
    world = World()
    application = api_application(world.stand_in)
    application.on_response_prepare.append(world.date_reply)
    access = {"channel": f"7000000001/{GROUP}", "allowedSince": {1: round(1000 * (time.time() - 60))}}
    world.path = telegram_access.paths_of(state_path).beside
    world.path.write_text(telegram_access.Access(**access).model_dump_json(by_alias=True))
    async with TestServer(application) as server:
        given = {"botToken": TOKEN, "groupId": GROUP, "allowedUsers": [1], "workspaces": "all"}
        settings = Telegram(**given, apiUrl=f"http://127.0.0.1:{server.port}")
        async with aclosing(Bot(settings)) as bot:
            with closing(Database(state_path)) as database:
                world.restart = lambda: setattr(
                    world, "intake", intake.Intake(settings, state_path, bot, database, world)
                )
                world.restart()
                yield world


@pytest.mark.parametrize(("before", "between"), [(99, 0), (0, 150)])
async def test_a_paste_is_whole_where_a_full_reply_cuts_it(world, before, between):
    for text, user_id in [*[("Hi", 2)] * before, (LONG, 1), *[("Hi", 2)] * between, ("end", 1)]:
        world.write(text, user_id)

    await world.poll(4)

    assert (world.taken, world.stand_in.unconfirmed()) == ([2], [])


async def test_what_was_handled_and_comes_again_does_not_swallow_a_later_message(world):
    world.write(LONG)
    await world.poll(2)
    world.write("Another task")
    world.restart()

    await world.poll(2)

    assert world.taken == [1, 1]


async def test_ids_that_start_again_lower_are_not_hidden_by_the_offset(world):
    world.write("Before")
    await world.poll(1)
    world.stand_in.api.updates.unconfirmed.clear()
    world.stand_in.api.updates.next_id = 77
    world.write("After")

    await world.poll(3)

    assert (world.taken, world.stand_in.unconfirmed()) == ([1, 1], [])


@pytest.mark.parametrize("lead_s", [-3600, 0, 3600])
async def test_too_early_goes_by_telegrams_clock_and_by_a_pastes_first_piece(world, lead_s):
    world.their_lead_s = lead_s
    world.write(LONG, ago_s=65)
    world.write("end", ago_s=57)
    world.write("Task", ago_s=30)

    await world.poll(1)

    assert world.taken == ["early", 1]


async def test_updates_are_left_alone_once_the_owner_has_changed_the_settings(world):
    world.path.write_text("{}")
    world.write("Task")

    await world.poll(2)

    assert (world.taken, len(world.stand_in.unconfirmed())) == ([], 1)
