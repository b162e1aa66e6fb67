"""A connector between a listener of the test's own and either the real relay or one that the test plays."""

import asyncio
import contextlib
import inspect
import time
from dataclasses import dataclass, field

import aiohttp
import pytest
from aiohttp import web

from dshm_plugin.connector import Connector
from dshm_relay import server, wire
from dshm_relay.store import Store

DEADLINE_S = 10


@dataclass
class Host:
    """The plugin's side: its grants, its listener and its connector."""

    route_id: str
    token: str
    port: int = 0
    grants: list = field(default_factory=list)
    accepted: asyncio.Queue = field(default_factory=asyncio.Queue)
    connector: Connector = None
    running: asyncio.Task = None

    def start(self, url, **options):
        options = {"forward_port": self.port, "grants": self.read_grants, "token": self.token, **options}
        self.connector = Connector(url=url, route_id=self.route_id, **options)
        self.running = asyncio.create_task(self.connector.run())

    async def stop(self):
        self.running.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await self.running

    async def read_grants(self):
        return list(self.grants)

    def grant(self, lasts_s=3600):
        """Returns a phone's headers."""
        access_id, token = wire.new_uuid(), wire.new_token()
        self.grants.append(
            wire.Grant(
                access_id=access_id,
                token_hash=wire.token_hash(token),
                device_id=wire.new_uuid(),
                expires_at=int((time.time() + lasts_s) * 1000),
                max_streams=8,
            )
        )
        return {"X-DSH-Route": self.route_id, "X-DSH-Access": access_id, "Authorization": f"Bearer {token}"}


class RealRelay:
    def __init__(self, state):
        self.state, self.port = state, 0

    def start(self, tls=None, prefix=""):
        self.store = Store(self.state)
        listener = server.listen("127.0.0.1", self.port)
        self.port = listener.getsockname()[1]
        self.url = f"{'wss' if tls else 'ws'}://127.0.0.1:{self.port}{prefix}"
        self.running = asyncio.create_task(server.Server(self.store, listener, prefix, tls).run())

    async def stop(self):
        await asyncio.sleep(0)
        self.running.cancel()
        with contextlib.suppress(asyncio.CancelledError):
            await self.running
        self.store.close()


class PlayedRelay:
    """Hands each socket that the connector opens to the test."""

    def __init__(self):
        self.sockets = {"control": asyncio.Queue(), "host": asyncio.Queue()}
        self.generation = wire.new_uuid()
        self.over = asyncio.Event()

    async def upgrade(self, request):
        socket = web.WebSocketResponse(autoping=False)
        await socket.prepare(request)
        self.sockets[request.match_info["endpoint"]].put_nowait(socket)
        await self.over.wait()
        return socket

    async def greeted(self):
        """The next control socket, and the snapshot that answered its hello."""
        control = await self.sockets["control"].get()
        await control.send_bytes(wire.Hello(version=1, generation=self.generation).encode())
        return control, await self.snapshot(control)

    async def snapshot(self, control):
        return wire.decode(await control.receive_bytes(), wire.Grants)

    async def online(self):
        control, snapshot = await self.greeted()
        await control.send_bytes(wire.Ack(request_id=snapshot.request_id).encode())
        return control

    def order(self, **changes):
        fields = {"stream_id": wire.new_uuid(), "join_token": wire.new_token(), "generation": self.generation}
        return wire.Open(**fields | changes).encode()

    async def stream(self, control):
        await control.send_bytes(self.order())
        socket = await self.sockets["host"].get()
        await socket.send_bytes(wire.Ready(version=1).encode())
        return socket


@pytest.hookimpl(wrapper=True)
def pytest_runtest_call(item):
    """Gives every coroutine test a deadline, so that a lost message fails it and does not hang the run."""
    test = item.obj
    if inspect.iscoroutinefunction(test):

        async def bounded(**arguments):
            await asyncio.wait_for(test(**arguments), DEADLINE_S)

        item.obj = bounded
    return (yield)


@pytest.fixture
async def host(tmp_path):
    with contextlib.closing(Store(tmp_path / "relay.db", create=True)) as store, store.adding_route() as route:
        host = Host(*route)
    writers = []

    def accept(reader, writer):
        writers.append(writer)
        host.accepted.put_nowait((reader, writer))

    async with await asyncio.start_server(accept, "127.0.0.1", 0) as listener:
        host.port = listener.sockets[0].getsockname()[1]
        yield host
        if host.running:
            await host.stop()
        for writer in writers:
            if not writer.is_closing():
                writer.transport.abort()


@pytest.fixture
async def relay(host, tmp_path):
    relay = RealRelay(tmp_path / "relay.db")
    relay.start()
    yield relay
    await relay.stop()


@pytest.fixture
async def played(host):
    relay = PlayedRelay()
    app = web.Application()
    app.router.add_get("/v1/{endpoint}", relay.upgrade)
    runner = web.AppRunner(app, shutdown_timeout=0.01)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    host.start(f"ws://127.0.0.1:{runner.addresses[0][1]}")
    yield relay
    await host.stop()
    relay.over.set()
    await runner.cleanup()


@pytest.fixture
async def dial(relay):
    """Opens a stream as a phone does, and waits for `ready`."""
    async with aiohttp.ClientSession() as session:

        async def dial(headers, **options):
            socket = await session.ws_connect(f"{relay.url}/v1/mobile", headers=headers, **options)
            wire.decode(await socket.receive_bytes(), wire.Ready)
            return socket

        yield dial


@pytest.fixture
def logged(caplog):
    """Waits for a line in the log."""
    caplog.set_level("INFO")

    async def logged(text):
        while text not in caplog.text:  # noqa: ASYNC110 - the captured log has no event to wait on
            await asyncio.sleep(0.005)

    return logged
