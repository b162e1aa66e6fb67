import asyncio
import io
import json
import os
import socket
import sys
import threading

import pytest

from dshm_plugin.dsh.channel import Channel, DshError


class Peer:
    """The other end of the pipes."""

    def __init__(self, reader, writer):
        self.reader, self.writer = reader, writer

    async def hear(self):
        return json.loads(await self.reader.readline())

    def say(self, **message):
        self.writer.write(json.dumps(message).encode() + b"\n")


@pytest.fixture
async def ends():
    near, far = socket.socketpair()
    with near:
        peer = Peer(*await asyncio.open_connection(sock=far))
        channel = Channel(near.makefile("rb"), near.makefile("wb"))
        yield channel, peer
        peer.writer.close()
        await channel.closed.wait()


async def test_replies_find_their_calls_in_any_order(ends):
    channel, peer = ends
    first, second = (asyncio.create_task(channel.call(name, {})) for name in ("first", "second"))
    ids = [(await peer.hear())["id"] for _ in range(2)]

    peer.say(id=ids[1], error={"code": "session/not-found"})
    peer.say(id=ids[0], result="Я" * 100_000)

    assert await first == "Я" * 100_000
    with pytest.raises(DshError, match="second: session/not-found"):
        await second


async def test_an_aborted_write_lasts_until_dsh_lets_go_and_early_notices_are_kept(ends):
    channel, peer = ends
    call = asyncio.create_task(channel.call("prompt", {}, outlast_abort=True))
    number = (await peer.hear())["id"]

    call.cancel()
    assert await peer.hear() == {"abort": number}
    assert not call.done()
    peer.say(notice="asked")
    peer.say(id=number, result=None)

    await asyncio.wait([call])
    channel.listen((heard := []).append)
    assert (call.cancelled(), heard) == (True, [{"notice": "asked"}])


async def test_half_a_line_from_a_killed_dsh_closes_the_channel(ends):
    channel, peer = ends
    peer.writer.write(b'{"id": 1, "resu')
    peer.writer.write_eof()

    assert await asyncio.wait_for(channel.closed.wait(), 30)


async def test_a_line_for_a_dead_dsh_is_dropped_without_a_traceback(monkeypatch):
    complaints = []
    monkeypatch.setattr(sys, "unraisablehook", complaints.append)
    reading, writing = os.pipe()
    os.close(reading)
    others = set(threading.enumerate())

    channel = Channel(io.BytesIO(), os.fdopen(writing, "wb"))
    channel.send({"abort": 1})

    for thread in set(threading.enumerate()) - others:
        thread.join(10)
    assert complaints == []
