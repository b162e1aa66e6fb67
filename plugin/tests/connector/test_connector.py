import asyncio
import sqlite3
import ssl

import aiohttp
import pytest

from dshm_e2e.core import certificates
from dshm_plugin.connector import Connector, Status, connector
from dshm_relay import wire


async def test_a_grant_works_as_soon_as_it_is_acknowledged(host, relay, dial):
    host.start(relay.url)
    phone = host.grant()
    await host.connector.acknowledged(phone["X-DSH-Access"])

    await (await dial(phone)).send_bytes(b"hello")

    reader, _ = await host.accepted.get()
    assert await reader.readexactly(5) == b"hello"
    status = host.connector.status
    assert (status.connected, status.ready, status.access_ids) == (True, True, {phone["X-DSH-Access"]})


async def test_polling_withdraws_a_grant_and_ends_its_stream(host, relay, dial):
    host.start(relay.url)
    phone = host.grant()
    await host.connector.acknowledged(phone["X-DSH-Access"])
    socket = await dial(phone)

    host.grants.clear()

    assert (await socket.receive()).type == aiohttp.WSMsgType.CLOSED
    with pytest.raises(aiohttp.WSServerHandshakeError, match="401"):
        await dial(phone)


async def test_a_restarted_relay_gets_the_grants_again(host, relay, dial, logged):
    host.start(relay.url)
    phone = host.grant()
    await host.connector.acknowledged(phone["X-DSH-Access"])
    first = host.connector.status.generation

    await relay.stop()
    await logged("relay control closed")
    assert host.connector.status == Status()
    relay.start()

    await host.connector.acknowledged(phone["X-DSH-Access"])
    assert host.connector.status.generation != first
    await dial(phone)


async def test_unreadable_grants_leave_the_route_online(host, relay, dial, logged):
    async def read_once():
        if host.connector.status.ready:
            raise sqlite3.OperationalError("database is locked")
        return host.grants

    phone = host.grant()
    host.start(relay.url, grants=read_once)

    await logged("cannot read the relay's grants (OperationalError)")
    await dial(phone)


async def test_a_wrong_token_is_explained_and_not_logged(host, relay, logged, caplog):
    token = wire.new_token()
    host.start(relay.url, token=token)

    await logged("the relay answered 401")
    assert token not in caplog.text


async def test_a_private_relay_is_trusted_only_through_its_authority(host, relay, dial, logged, tmp_path, caplog):
    authority = certificates.authority()
    identity = certificates.issue(tmp_path, "relay", ["127.0.0.1"], issuer=authority)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(identity.certificate, identity.key)
    await relay.stop()
    relay.start(tls, "/a/b")
    phone = host.grant()

    host.start(relay.url)
    await logged("CERTIFICATE_VERIFY_FAILED")
    await host.stop()

    host.start(relay.url, ca_path=authority.certificate)
    await host.connector.acknowledged(phone["X-DSH-Access"])
    socket = await dial(phone, ssl=ssl.create_default_context(cafile=authority.certificate))
    _, writer = await host.accepted.get()
    writer.write(b"over TLS")
    assert await socket.receive_bytes() == b"over TLS"
    assert "ERROR" not in caplog.text


async def test_stopping_closes_every_stream(host, relay, dial):
    host.start(relay.url)
    phone = host.grant()
    await host.connector.acknowledged(phone["X-DSH-Access"])
    socket = await dial(phone)
    reader, _ = await host.accepted.get()

    await host.stop()

    assert await reader.read() == b""
    assert (await socket.receive()).type == aiohttp.WSMsgType.CLOSED
    assert not [task for task in asyncio.all_tasks() if "Tunnel" in repr(task)]


@pytest.mark.parametrize(
    "url",
    [
        "ws://relay.example",
        "https://relay.example",
        "wss://user@relay.example",
        "wss://relay.example/",
        "wss://relay.example?",
        "wss://relay.example/a/b/c/d/e",
        "wss://relay.example:port",
        "wss://",
    ],
)
def test_a_malformed_url_is_refused_before_anything_is_dialled(url):
    with pytest.raises(ValueError, match=r"URL|prefix|Port"):
        Connector(url=url, route_id="0" * 32, token=wire.new_token(), forward_port=1, grants=None)


def test_retries_double_up_to_half_a_minute():
    for failures, base_s in [(0, 0.5), (1, 1), (5, 16), (6, 30), (10_000, 30)]:
        assert base_s <= connector.retry_delay_s(failures) <= base_s + 0.25


async def test_a_snapshot_holds_nothing_that_the_relay_would_die_of(host):
    for lasts_s in [-1, 0.5, 367 * 24 * 3600] + [3600] * 70:
        host.grant(lasts_s)
    now_ms = host.grants[-1].expires_at - 3600_000

    kept = connector.snapshot(host.grants, now_ms)

    assert len(kept) == 64
    assert set(kept) <= set(host.grants[3:])
    assert kept == connector.snapshot(reversed(host.grants), now_ms)
