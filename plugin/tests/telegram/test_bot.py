"""The Bot API's client and the owner's check, against the stand-in."""

from contextlib import aclosing

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from dshm_e2e.mobile.telegram.server import StandIn, api_application
from dshm_plugin.config import Telegram
from dshm_plugin.errors import OwnerError
from dshm_plugin.owner.telegram_check import check
from dshm_plugin.telegram import bot
from dshm_plugin.telegram.notes import Outgoing
from dshm_plugin.telegram.outbox import Topic

TOKEN = "7000000001:" + "t" * 35
GROUP = -1001234567890
HELLO = Outgoing(Topic(GROUP, 0), "Hello")

pytestmark = pytest.mark.filterwarnings("ignore::telegram.warnings.PTBDeprecationWarning")


def settings(server, **changes):
    given = {"botToken": TOKEN, "groupId": GROUP, "allowedUsers": [2], "workspaces": "all", **changes}
    return Telegram.model_validate({"apiUrl": f"http://127.0.0.1:{server.port}", **given})


@pytest.fixture
def stand_in():
    stand_in = StandIn()
    stand_in.reset(TOKEN)
    stand_in.add_group(GROUP, [1, 2])
    return stand_in


@pytest.fixture
async def server(stand_in):
    async with TestServer(api_application(stand_in)) as server:
        yield server


async def failure_of(server, message=HELLO, **changes):
    async with aclosing(bot.Bot(settings(server, **changes))) as client:
        with pytest.raises(bot.Failure) as caught:
            await client.send(message)
    assert "t" * 35 not in str(caught.value)
    return caught.value


@pytest.mark.parametrize(
    ("trap", "kind"),
    [
        ({"action": "refuse", "code": 400, "description": "Bad Request: CAN'T PARSE ENTITIES: x"}, bot.BadMarkup),
        ({"action": "refuse", "code": 400, "description": "Bad Request: message is too long"}, bot.Permanent),
        ({"action": "refuse", "code": 401, "description": "Unauthorized"}, bot.BadToken),
        ({"action": "refuse", "code": 403, "description": f"Forbidden: /bot{TOKEN}"}, bot.Permanent),
        ({"action": "refuse", "code": 429, "description": "Too Many Requests"}, bot.Temporary),
        ({"action": "refuse", "code": 500, "description": "can't parse entities"}, bot.Temporary),
        ({"action": "refuse", "code": 200, "description": "No result"}, bot.Temporary),
        ({"action": "lose_reply"}, bot.Temporary),
        ({"action": "flood", "seconds": 7}, bot.Throttled),
        *(({"action": "garble", "code": code}, bot.Temporary) for code in (200, 400, 403, 404, 502)),
    ],
)
async def test_a_failure_is_sorted_by_its_code_and_never_shows_the_token(stand_in, server, caplog, trap, kind):
    stand_in.trap(**trap)

    failure = await failure_of(server)

    assert type(failure) is kind
    assert getattr(failure, "retry_after_ms", 7000) == 7000
    assert TOKEN not in caplog.text


@pytest.mark.parametrize("body", ["[]", "null", '{"ok":true,"result":{}}', '{"ok":true,"result":{"a":1}}'])
async def test_json_that_is_no_message_is_no_delivery(body):
    async def reply(_):
        return web.Response(text=body)

    application = web.Application()
    application.router.add_post("/{anything:.*}", reply)
    async with TestServer(application) as server:
        assert type(await failure_of(server)) is bot.Temporary


async def test_an_upgraded_group_is_permanent_and_names_its_new_id(stand_in, server):
    stand_in.api.groups[GROUP].migrated_to = -1009

    failure = await failure_of(server)

    assert (type(failure), "-1009" in str(failure)) == (bot.Permanent, True)


async def test_a_call_without_a_reply_times_out(stand_in, server):
    stand_in.trap(action="hold", method="getMe")
    async with aclosing(bot.Bot(settings(server))) as client:
        with pytest.raises(bot.Temporary, match="did not answer"):
            await client.call(client.api.get_me(), 0.05)
    stand_in.heal()


async def test_no_link_is_previewed(stand_in, server):
    async with aclosing(bot.Bot(settings(server))) as client:
        await client.send(HELLO)

    assert stand_in.calls()[0]["parameters"]["link_preview_options"] == '{"is_disabled": true}'


async def test_the_check_names_the_bot_and_the_people(stand_in, server):
    result = await check(settings(server, phoneAnswersTopic=stand_in.add_topic(GROUP)))

    assert (result["bot"], result["group"]) == ("@dsh_test_bot", "Agents")
    assert [each["id"] for each in (*result["allowedUsers"], *result["administrators"])] == [2, 1]


@pytest.mark.parametrize(
    ("changes", "group", "said"),
    [
        ({"botToken": "1:" + "x" * 35}, {}, "telegram_token: .*@BotFather"),
        ({"groupId": -5}, {}, "telegram_group: .*Chat not found"),
        ({}, {"bot_status": "kicked"}, "telegram_group: .*kicked"),
        ({}, {"is_forum": False}, "telegram_group: .*no topics"),
        ({}, {"migrated_to": -1009}, "telegram_group: .*-1009"),
        ({}, {"bot_status": "member"}, "telegram_privacy: .*administrator"),
        ({"allowedUsers": [2, 3]}, {}, "telegram_user: .*user 3"),
        ({"phoneAnswersTopic": 99}, {}, "telegram_topic: .*topic 99"),
    ],
)
async def test_the_check_names_what_is_wrong(stand_in, server, changes, group, said):
    vars(stand_in.api.groups[GROUP]).update(group)

    with pytest.raises(OwnerError, match=said):
        await check(settings(server, **changes))


async def test_the_check_notices_a_webhook_and_a_server_in_trouble(stand_in, server):
    stand_in.api.webhook = "https://hooks.example"
    with pytest.raises(OwnerError, match="telegram_webhook"):
        await check(settings(server))

    stand_in.trap(action="garble", method="getMe", code=404)
    with pytest.raises(OwnerError, match="telegram_unavailable"):
        await check(settings(server))


@pytest.mark.parametrize("address", ["socks5://ann:secret@127.0.0.1:9", "http://ann:secret@127.0.0.1:x", "http://"])
async def test_a_proxy_that_cannot_be_used_is_named_and_not_bypassed(server, monkeypatch, address):
    monkeypatch.setenv("https_proxy", address)
    monkeypatch.setenv("no_proxy", "")

    failure = await failure_of(server, apiUrl=f"https://127.0.0.1:{server.port}")

    assert (type(failure), "HTTPS_PROXY must" in str(failure), "secret" in str(failure)) == (bot.Temporary, True, False)
    assert (await check(settings(server)))["valid"], "a server without TLS is on loopback, and needs no proxy"
