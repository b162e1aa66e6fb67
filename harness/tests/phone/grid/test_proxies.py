"""Against a stand-in for Selenium. `harness/grid_tests` has the real one."""

import asyncio
import socket

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from dshm_e2e.core import Broken
from dshm_e2e.core.processes import Sandbox
from dshm_e2e.phone.grid import password, status
from dshm_e2e.phone.grid.proxies import BUS_PATH, GridProxies

HOST = "127.0.0.2"


@pytest.fixture
async def selenium():
    """It answers with what it was asked."""
    asked = []

    async def handle(request):
        asked.append(request.headers.get("Authorization"))
        return web.json_response({"value": {"path": request.raw_path, "body": await request.text()}})

    application = web.Application(client_max_size=2**24)
    application.router.add_route("*", "/{path:.*}", handle)
    async with TestServer(application) as server:
        server.asked = asked
        yield server


@pytest.fixture
def port():
    with Sandbox() as sandbox:
        yield sandbox.port


@pytest.fixture
def proxies():
    with GridProxies() as proxies:
        yield proxies


@pytest.fixture
def url(proxies, selenium, port):
    proxies.require_password(HOST, outer := port(), selenium.port, [selenium.port])
    return f"http://{HOST}:{outer}"


@pytest.mark.parametrize("headers", [{}, {"Authorization": "Basic ZHNobTo="}, {"Authorization": "é"}])
async def test_without_the_password_nothing_is_passed_on(url, selenium, headers):
    for method, path in [
        ("GET", "/status"),
        ("POST", "/session"),
        ("GET", "/session/s/source"),
        ("GET", BUS_PATH + "/0"),
    ]:
        async with aiohttp.request(method, url + path, headers=headers) as reply:
            assert reply.status == 401
    assert selenium.asked == []


async def test_a_hubs_call_passes_whole_through_its_proxy_and_a_nodes_proxy(proxies, url, selenium, port):
    proxies.add_password(proxy := port())
    body = "x" * 2**21
    async with aiohttp.request(
        "POST", f"{url}/a%2Fb?c=d", data=body.encode(), proxy=f"http://127.0.0.1:{proxy}"
    ) as reply:
        assert await reply.json() == {"value": {"path": "/a%2Fb?c=d", "body": body}}
    assert selenium.asked == [None]


async def test_the_proxy_does_nothing_for_a_page_in_a_browser(proxies, selenium, port):
    proxies.add_password(proxy := port())
    async with aiohttp.request(
        "GET", f"http://127.0.0.1:{proxy}/", headers={"Host": f"127.0.0.1:{selenium.port}"}
    ) as reply:
        assert (reply.status, selenium.asked) == (403, [])


async def test_the_bus_is_carried_both_ways(proxies, url, port):
    proxies.forward_bus(url, [near := port()])
    async with aiohttp.request("GET", f"http://127.0.0.1:{near}/event") as reply:
        assert (await reply.json())["value"]["path"] == "/event"


async def test_the_node_of_another_hub_admits_only_that_hub(proxies, selenium, port):
    proxies.admit_only({"127.0.0.3"}, HOST, outer := port(), selenium.port)

    def first_bytes(source):
        with socket.create_connection((HOST, outer), 10, (source, 0)) as connection:
            connection.sendall(b"GET /status HTTP/1.1\r\nHost: node\r\n\r\n")
            try:
                return connection.recv(12)
            except ConnectionResetError:
                return b""

    assert [await asyncio.to_thread(first_bytes, each) for each in ("127.0.0.3", "127.0.0.4")] == [b"HTTP/1.1 200", b""]


async def test_the_password_is_sent_only_to_our_proxy(url, selenium):
    for server in (url, str(selenium.make_url("/"))):
        assert (await asyncio.to_thread(status.read, server))["path"] == "/status"
    assert selenium.asked == [None, None]


@pytest.mark.parametrize(("given", "cause"), [("A" * 43 + "\r\n", "another password"), ("hunter22", "not a Grid's")])
async def test_a_wrong_password_is_explained_and_not_quoted(url, monkeypatch, given, cause):
    monkeypatch.setenv(password.VARIABLE, given)
    with pytest.raises(Broken, match=f"{cause}.*--show-password") as error:
        await asyncio.to_thread(status.read, url)
    assert given.strip() not in str(error.value)
