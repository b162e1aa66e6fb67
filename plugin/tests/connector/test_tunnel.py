import asyncio
import random
import socket as sockets

import aiohttp
import pytest

FULL, TAIL = bytes(32_768), bytes(44)


@pytest.fixture
async def stream(host, relay, dial):
    """A phone's socket, and the reader and writer of the connection that it became."""
    host.start(relay.url)
    phone = host.grant()
    await asyncio.wait_for(host.connector.acknowledged(phone["X-DSH-Access"]), 10)
    return await dial(phone), *await host.accepted.get()


async def everything(socket):
    return b"".join([message.data async for message in socket if message.type == aiohttp.WSMsgType.BINARY])


async def test_an_upload_with_short_tails_arrives_whole(stream):
    socket, reader, _ = stream
    arrived = asyncio.create_task(reader.read())
    for _ in range(160):
        await socket.send_bytes(FULL)
        await socket.send_bytes(TAIL)
    await socket.close()

    assert len(await arrived) == 160 * (32_768 + 44)


async def test_a_download_arrives_whole_though_the_plugin_closes_at_once(stream):
    socket, _, writer = stream
    body = random.Random(1).randbytes(8 << 20)

    writer.write(body)
    writer.close()

    assert await everything(socket) == body


async def test_a_chatty_plugin_does_not_trip_the_relays_small_message_limit(stream):
    socket, _, writer = stream
    writer.get_extra_info("socket").setsockopt(sockets.IPPROTO_TCP, sockets.TCP_NODELAY, 1)
    arrived = asyncio.create_task(everything(socket))
    for number in range(200):
        writer.write(bytes([number]))
        for _ in range(5):
            await asyncio.sleep(0)
    writer.close()

    assert await arrived == bytes(range(200))


async def test_a_plugin_that_stops_reading_holds_the_phone_back_and_loses_nothing(stream):
    socket, reader, _ = stream
    sent = 0

    async def upload():
        nonlocal sent
        for _ in range(1024):
            await socket.send_bytes(FULL)
            sent += 1

    uploading = asyncio.create_task(upload())
    before = -1
    while before != sent:
        before = sent
        await asyncio.wait([uploading], timeout=0.1)

    assert sent < 1024
    assert len(await reader.readexactly(1024 * len(FULL))) == 1024 * len(FULL)
    await uploading


async def test_what_the_listener_says_first_waits_for_ready(host, played):
    control = await played.online()
    await control.send_bytes(played.order())
    _, writer = await host.accepted.get()
    writer.write(b"early")
    socket = await played.sockets["host"].get()

    await socket.ping()
    assert (await socket.receive()).type == aiohttp.WSMsgType.PONG
    await socket.send_bytes(b'{"type":"ready","version":1}')

    assert await socket.receive_bytes() == b"early"


async def test_65_small_messages_end_that_stream_only(host, played, logged):
    control = await played.online()
    flooding = await played.stream(control)
    flooded, _ = await host.accepted.get()
    other = await played.stream(control)
    reader, _ = await host.accepted.get()

    for _ in range(64):  # `ready` was the first
        await flooding.send_bytes(b"x")

    await logged("closed: relay: over 64 small messages in a second")
    assert await flooded.read() == b"x" * 63
    await other.send_bytes(b"still here")
    assert await reader.readexactly(10) == b"still here"


async def test_a_dead_listener_fails_the_stream_and_keeps_control(host, relay, logged):
    with sockets.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        host.start(relay.url, forward_port=unused.getsockname()[1])
        phone = host.grant()
        await host.connector.acknowledged(phone["X-DSH-Access"])

        async with aiohttp.ClientSession() as session:
            await session.ws_connect(f"{relay.url}/v1/mobile", headers=phone)
            await logged("nothing answers on local port")

    assert host.connector.status.ready
