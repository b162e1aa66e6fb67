"""Against a stand-in for the hub. `harness/grid_tests` has the real one."""

import asyncio
from pathlib import Path

import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from dshm_e2e.core import Broken
from dshm_e2e.phone.device.session import ShellFailed
from dshm_e2e.phone.grid import lease, status
from dshm_e2e.run.lanes import real_phone
from dshm_e2e.run.options import Options


class Hub:
    def __init__(self):
        self.availability, self.capabilities, self.error = "UP", {}, None
        self.answering, self.asked = asyncio.Event(), []
        self.answering.set()
        self.busy_replies = 0

    async def handle(self, request):
        if request.path == "/status" and self.busy_replies:
            self.busy_replies -= 1
            return web.json_response({"value": {"ready": False, "message": "Unable to read distributor status."}})
        if request.path == "/status":
            node = {"uri": "node", "availability": self.availability, "slots": [{"session": {"sessionId": "s"}}]}
            return web.json_response({"value": {"nodes": [node]}})
        self.asked.append(f"{request.method} {request.path}")
        await self.answering.wait()
        if request.path == "/session":
            return web.json_response({"value": {"sessionId": "s", "capabilities": self.capabilities}})
        if self.error:
            return web.json_response({"value": {"error": "unknown error", "message": self.error}}, status=500)
        return web.json_response({"value": "36"})


@pytest.fixture
async def hub(monkeypatch):
    monkeypatch.setattr(lease, "CHECK_PAUSE_S", 0.02)
    hub, application = Hub(), web.Application()
    application.router.add_route("*", "/{path:.*}", hub.handle)
    async with TestServer(application) as server:
        hub.url = str(server.make_url("/"))
        yield hub
        hub.answering.set()


@pytest.fixture
async def held(hub):
    held = lease.Lease(hub.url, {})
    await asyncio.to_thread(held.api_level)
    return held


async def test_a_busy_hub_is_still_a_hub(hub):
    hub.busy_replies = 2
    assert await asyncio.to_thread(status.live_nodes, hub.url) == {"node": ["s"]}


async def test_a_reboot_does_not_give_the_phone_back(hub, held):
    await asyncio.to_thread(held.mark_unavailable, "off")
    held.unavailable_because = None
    await asyncio.to_thread(held.api_level)
    await asyncio.to_thread(held.close)
    assert [each for each in hub.asked if "execute" not in each] == ["POST /session", "DELETE /session/s"]


async def test_an_error_of_the_phone_is_not_its_loss(hub, held):
    hub.error = "Command 'adb shell pidof' exited with code 1"
    with pytest.raises(ShellFailed):
        await asyncio.to_thread(held.api_level)
    hub.error = None
    assert await asyncio.to_thread(held.api_level) == 36


@pytest.mark.parametrize("reason", ["given up its node", "no answer in"])
async def test_a_silent_phone_is_waited_for_once(hub, held, reason, monkeypatch):
    hub.answering.clear()
    if "node" in reason:
        hub.availability = "DOWN"
    else:
        monkeypatch.setattr(lease, "COMMAND_DEADLINE_S", 0.1)
    before = len(hub.asked)
    for _ in range(2):
        with pytest.raises(Broken, match=f"phone is lost: .*{reason}"):
            await asyncio.to_thread(held.api_level)
    await asyncio.to_thread(held.close)
    assert len(hub.asked) == before + 1


async def test_nobody_stays_in_the_queue_of_a_grid_that_has_lost_its_nodes(hub):
    hub.answering.clear()
    waiting = asyncio.create_task(asyncio.to_thread(lease.Lease(hub.url, {}).api_level))
    while not hub.asked:  # noqa: ASYNC110
        await asyncio.sleep(0.01)
    hub.availability = "DOWN"
    with pytest.raises(Broken, match="no node that is up"):
        await waiting


async def test_a_phone_on_which_the_app_cannot_be_installed_is_given_back(hub):
    hub.capabilities = {status.EMBEDDED: True}
    with pytest.raises(Broken, match="as an APK"):
        await asyncio.to_thread(real_phone.connect_other, Options(appium=hub.url, apk=Path(__file__)), [])
    assert hub.asked == ["POST /session", "DELETE /session/s"]
