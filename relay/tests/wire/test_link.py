import asyncio
import socket
import ssl

import aiofastnet
import pytest

from dshm_e2e.core import certificates
from dshm_relay import wire
from dshm_relay.peer import Peer
from dshm_relay.wire import limits, link

FULL = bytes(limits.MESSAGE_BYTES)


@pytest.fixture(params=["plain", "TLS"])
async def pair(request, tmp_path):
    """A client and a server link, joined over loopback."""
    loop, client_tls, server_tls, name = asyncio.get_running_loop(), None, None, {}
    if request.param == "TLS":
        identity = certificates.issue(tmp_path, "relay", ["localhost"], issuer=None)
        client_tls, name = ssl.create_default_context(cafile=identity.certificate), {"server_hostname": "localhost"}
        server_tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
        server_tls.load_cert_chain(identity.certificate, identity.key)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        near = socket.create_connection(listener.getsockname())
        far, _ = listener.accept()
    client, server = Peer("relay", "/"), Peer()
    await asyncio.gather(
        aiofastnet.create_connection(loop, lambda: client, sock=near, **wire.tls_options(client_tls), **name),
        aiofastnet.connect_accepted_socket(loop, lambda: server, far, **wire.tls_options(server_tls)),
    )
    await client.upgraded()
    with wire.quiet_socket_errors():
        yield client, server
        for each in (client, server):
            each.drop("the test is over")
            await each.closed


def ending(side):
    reason = asyncio.get_running_loop().create_future()
    side.on_end = reason.set_result
    return asyncio.wait_for(reason, 10)


def congest(side):
    congested = []
    side.on_congestion = congested.append
    while not congested:
        side.send(FULL)


@pytest.mark.parametrize("count", [5, 6, 7, 40])
async def test_a_reader_that_pauses_at_every_message_gets_them_all_and_never_many_at_once(pair, count):
    client, server = pair
    arrived = asyncio.Queue()

    def take(payload):
        server.hold(True)
        arrived.put_nowait(len(payload))

    server.on_message = take
    for _ in range(count):
        client.send(FULL)

    for _ in range(count):
        if arrived.empty():
            server.hold(False)
        assert await asyncio.wait_for(arrived.get(), 5) == len(FULL)
        assert (arrived.qsize() + 1) * len(FULL) <= link.READ_BYTES


async def test_finishing_delivers_the_queue_though_the_peer_keeps_sending(pair):
    client, server = pair
    sizes, ended = [], ending(client)
    client.hold(True)
    client.on_message = lambda payload: sizes.append(len(payload))
    server.hold(True)
    client.send(b"never read")
    congest(server)
    server.send(b"last")

    server.finish("the other side ended")
    client.hold(False)

    assert await ended == "closed by the peer"
    assert sizes[-1] == len(b"last")


async def test_a_ping_while_the_last_pong_waits_is_fatal(pair):
    client, server = pair
    ended = ending(server)
    client.hold(True)
    congest(server)

    client._ws.send_ping()
    client._ws.send_ping()

    assert await ended == "a ping before the last pong was sent"
