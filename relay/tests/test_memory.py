"""A real relay process under clients that break the framing and then go on sending."""

import asyncio
import contextlib
import random
import re
import subprocess
import sys
import time
from pathlib import Path

import aiohttp
import pytest

from dshm_relay import wire
from dshm_relay.store import Store

FLOOD_BYTES = 64 << 20
GROWTH_BYTES = 16 << 20
MASK = bytes(4)
BEGINNINGS = {
    "a frame of a terabyte": b"\x82\xff" + (1 << 40).to_bytes(8) + MASK,
    "a length with its top bit set": b"\x82\xff" + b"\xff" * 8 + MASK,
    "a fragment that is never finished": b"\x02\x81" + MASK + b"x",
    "a ping of a gigabyte": b"\x89\xff" + (1 << 30).to_bytes(8) + MASK,
    **{f"noise {seed}": random.Random(seed).randbytes(64) for seed in range(12)},
}
HANDSHAKE = {
    "Host": "relay",
    "Connection": "Upgrade",
    "Upgrade": "websocket",
    "Sec-WebSocket-Version": "13",
    "Sec-WebSocket-Key": "A" * 22 + "==",
}


@pytest.fixture
def relay(tmp_path):
    """Its pid, its port, and the headers of a route."""
    with contextlib.closing(Store(tmp_path / "relay.db", create=True)) as store, store.adding_route() as route:
        headers = {"X-DSH-Route": route[0], "Authorization": f"Bearer {route[1]}"}
    command = [Path(sys.executable).with_name("dshm-relay"), "serve", "--state", tmp_path / "relay.db", "--port", "0"]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        yield process.pid, int(process.stderr.readline().split()[-1]), headers
        process.terminate()
        assert "Traceback" not in process.communicate()[1]


def peak_bytes(pid):
    return int(re.search(r"VmHWM:\s*(\d+) kB", Path(f"/proc/{pid}/status").read_text())[1]) * 1024


class Host:
    def __init__(self, session, port, route):
        self.session, self.port, self.route = session, port, route
        self.access_id, self.token = wire.new_uuid(), wire.new_token()
        self.phone = route | {"Authorization": f"Bearer {self.token}", "X-DSH-Access": self.access_id}

    async def upgrade(self, endpoint, headers):
        return await self.session.ws_connect(f"ws://127.0.0.1:{self.port}/v1/{endpoint}", headers=headers)

    async def go_online(self):
        self.control = await self.upgrade("control", self.route)
        grant = wire.Grant(
            access_id=self.access_id,
            token_hash=wire.token_hash(self.token),
            device_id=self.access_id,
            expires_at=int(time.time() + 3600) * 1000,
            max_streams=8,
        )
        await self.control.send_bytes(wire.Grants(version=1, request_id=self.access_id, grants=[grant]).encode())
        for kind in (wire.Hello, wire.Ack):
            wire.decode(await self.control.receive_bytes(timeout=10), kind)

    async def join(self):
        order = wire.decode(await self.control.receive_bytes(timeout=10), wire.Open)
        socket = await self.upgrade(
            "host", self.route | {"X-DSH-Stream": order.stream_id, "X-DSH-Join": order.join_token}
        )
        await socket.receive_bytes(timeout=10)
        return socket


async def flood(writer, beginning):
    with contextlib.suppress(ConnectionError), contextlib.closing(writer):
        writer.write(beginning)
        for _ in range(FLOOD_BYTES >> 20):
            writer.write(bytes(1 << 20))
            await writer.drain()


async def test_malformed_frames_are_refused_in_bounded_memory_while_another_stream_goes_on(relay):
    pid, port, route = relay
    async with aiohttp.ClientSession() as session:
        host = Host(session, port, route)
        await host.go_online()
        bystander, its_host = await host.upgrade("mobile", host.phone), await host.join()
        request = "".join(f"{name}: {value}\r\n" for name, value in (HANDSHAKE | host.phone).items())
        before = peak_bytes(pid)

        for name, beginning in BEGINNINGS.items():
            _, offender = await asyncio.open_connection("127.0.0.1", port)
            offender.write(f"GET /v1/mobile HTTP/1.1\r\n{request}\r\n".encode())
            victim = await host.join()
            flooding = asyncio.create_task(flood(offender, beginning))

            await bystander.send_bytes(name.encode())
            assert await its_host.receive_bytes(timeout=10) == name.encode()
            assert (await victim.receive(timeout=10)).type == aiohttp.WSMsgType.CLOSED, name
            await flooding

    assert peak_bytes(pid) - before < GROWTH_BYTES
