"""The channel in a DSH of its own, whose environment and database a test may change."""

import asyncio
import itertools
import sqlite3
import ssl
from contextlib import closing

import pytest
from aiohttp.test_utils import TestServer
from live_plugin import Host
from web_proxy import BEHIND_THE_PROXY, web_proxy

from dshm_e2e.core.processes.sandbox import Sandbox
from dshm_e2e.core.waiting import until
from dshm_e2e.mobile.telegram.server import StandIn, api_application
from dshm_plugin import config
from dshm_plugin.owner import setup, telegram
from dshm_plugin.owner.telegram_check import check

TOKEN = "7000000001:" + "t" * 35
# A message is known by its group and its number, which each stand-in counts anew.
GROUP_IDS = itertools.count(-1001234567890)


@pytest.fixture(scope="module")
def own_host():
    with Sandbox() as sandbox:
        host = Host(sandbox)
        host.set_up()
        yield host


@pytest.fixture
async def stand_in(own_host, tmp_path):
    """DSH is down, and Telegram is set up."""
    # A set-up is the shortest way to a certificate for two addresses.
    setup.direct(path := tmp_path / "config.json", ["127.0.0.1", BEHIND_THE_PROXY], "127.0.0.1", 9, {"hostName": "API"})
    stand_in, tls = StandIn(), config.load(path).tls
    stand_in.reset(TOKEN)
    stand_in.group_id = next(GROUP_IDS)
    stand_in.add_group(stand_in.group_id, [1])
    context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    context.load_cert_chain(tls.cert_path, tls.key_path)
    server = TestServer(api_application(stand_in))
    await server.start_server(ssl=context)
    stand_in.port = server.port
    own_host.dsh.process.stop()
    section = {"botToken": TOKEN, "groupId": stand_in.group_id, "allowedUsers": [1], "caPath": str(tls.cert_path)}
    telegram.turn_on(own_host.config_path, "all", section | {"apiUrl": f"https://127.0.0.1:{server.port}"})
    yield stand_in
    own_host.dsh.process.stop()
    stand_in.heal()
    await server.close()


def said(stand_in):
    return [call["parameters"]["text"] for call in stand_in.calls() if call["method"] == "sendMessage"]


async def test_a_message_that_ran_does_not_run_again_after_a_restore(own_host, stand_in):
    """Telegram has not heard that it was handled, and the owner has released the hold."""
    with closing(sqlite3.connect(":memory:")) as backup:
        with closing(sqlite3.connect(own_host.config.state_path)) as db:
            db.backup(backup)
        stand_in.trap(action="hold", method="getUpdates", saying='"offset"', times=1)
        stand_in.api.write(stand_in.group_id, 0, 1, {"text": "Deploy"})
        await asyncio.to_thread(own_host.start)
        await asyncio.to_thread(until, "the confirmation", lambda: any("trap" in call for call in stand_in.calls()))
        await asyncio.to_thread(own_host.stop)
        with closing(sqlite3.connect(own_host.config.state_path)) as db:
            backup.backup(db)
    assert own_host.cli("recovery-release", "--new-epoch").returncode == 0
    assert stand_in.unconfirmed()

    await asyncio.to_thread(own_host.start)
    await asyncio.to_thread(until, "the update to be confirmed", lambda: not stand_in.unconfirmed())

    assert own_host.probe.counts()["prompt"] == 0


async def test_an_answer_that_was_delivered_does_not_come_again_after_a_restore(own_host, stand_in):
    script = own_host.script()
    stand_in.api.write(stand_in.group_id, 0, 1, {"text": script.marked("Deploy")})
    await asyncio.to_thread(own_host.start)
    await asyncio.to_thread(until, "the task to run", script.times_asked)
    with closing(sqlite3.connect(":memory:")) as backup:
        with closing(sqlite3.connect(own_host.config.state_path)) as db:
            db.backup(backup)
        delivered = own_host.log().count("is done")
        script.finish("Deployed")
        await asyncio.to_thread(until, "the answer", lambda: own_host.log().count("is done") > delivered)
        await asyncio.to_thread(own_host.stop)
        with closing(sqlite3.connect(own_host.config.state_path)) as db:
            backup.backup(db)
    assert len(telegram.status(own_host.config)["unfinished"]) == 1

    stand_in.api.write(stand_in.group_id, 0, 1, {"text": "/help"})
    await asyncio.to_thread(own_host.start)
    await asyncio.to_thread(until, "the help", lambda: "/outbox" in said(stand_in)[-1])

    status = telegram.status(own_host.config)
    assert (status["unfinished"], status["outbox"], len(said(stand_in))) == ([], [], 2)


async def test_the_plugin_goes_through_the_proxy_of_dshs_environment(own_host, stand_in, monkeypatch):
    async with web_proxy(stand_in.port) as (address, heads):
        environment = own_host.dsh.process.env | {"HTTPS_PROXY": f"http://{address}", "no_proxy": "intranet.invalid"}
        monkeypatch.setattr(own_host.dsh.process, "env", environment)
        path = own_host.config_path
        path.write_text(path.read_text().replace(f"127.0.0.1:{stand_in.port}", f"{BEHIND_THE_PROXY}:{stand_in.port}"))
        stand_in.api.write(stand_in.group_id, 0, 1, {"text": "/help"})

        await asyncio.to_thread(own_host.start)
        await asyncio.to_thread(until, "the help", lambda: any("/outbox" in text for text in said(stand_in)))

        assert heads
        assert "intranet.invalid" in own_host.process().environ()["no_proxy"]


@pytest.mark.parametrize(
    ("environment", "is_used"),
    [
        ({"HTTPS_PROXY": "http://ann:secret@{}", "NO_PROXY": "fd00::/8, .intranet.invalid"}, True),
        ({"https_proxy": "{}", "ALL_PROXY": "socks5://127.0.0.1:9"}, True),
        ({"HTTPS_PROXY": "http://{}", "no_proxy": "localhost, 127.0.0.1"}, False),
    ],
)
async def test_the_check_goes_the_same_way(own_host, stand_in, monkeypatch, environment, is_used):
    async with web_proxy(stand_in.port) as (address, heads):
        for name in "HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy":
            monkeypatch.delenv(name, raising=False)
        for name, value in environment.items():
            monkeypatch.setenv(name, value.format(address))

        assert (await check(own_host.config.telegram))["valid"]

        assert bool(heads) == is_used
