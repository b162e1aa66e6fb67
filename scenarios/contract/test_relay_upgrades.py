"""Who gets a socket at the relay, and the status with which everyone else is refused."""

import re
import secrets
import uuid

import pytest

from dshm_e2e import Access

pytestmark = pytest.mark.contract


def test_only_the_health_check_is_served_without_an_upgrade(relay):
    def get(path):
        return relay.connect().ask(f"GET {path} HTTP/1.1\r\nHost: relay\r\nConnection: close\r\n\r\n".encode())

    health = get("/healthz")

    assert health.status == 200
    assert re.search(rb'"ok": *true', health.body)
    assert [get(path).status for path in ("/", "/v1/control", "/healthz/more")] == [404] * 3


def test_a_refusal_says_nothing_and_closes(relay):
    reply, _ = relay.upgrade("/v1/control", {})
    assert (reply.status, reply.headers["connection"].lower(), reply.body) == (401, "close", b"")


def test_malformed_and_oversized_requests_are_400(relay, relay_route):
    assert relay.connect().ask(b"not HTTP at all\r\n\r\n").status == 400
    assert relay.status("/v1/control", {**relay_route.headers, "X-Padding": "x" * 8192}) == 400
    assert relay.status("/v1/control", {**relay_route.headers, "X-Padding": "x" * 7000}) == 101


def test_each_fault_of_an_upgrade_has_its_status(relay, relay_route):
    """Where a request has two faults, the earlier check decides."""
    good, bearer = relay_route.headers, relay_route.headers["Authorization"]
    cases = {
        "POST": (403, "/v1/control", {}, "POST"),
        "Origin": (403, "/v1/control", {"Origin": "https://example.invalid"}),
        "Sec-Fetch": (403, "/v1/control", {"Sec-Fetch-Mode": "websocket"}),
        "subprotocol": (403, "/v1/control", {"Sec-WebSocket-Protocol": "chat"}),
        "Origin and no token": (403, "/v1/control", {"Origin": "null", "Authorization": None}),
        "two tokens": (400, "/v1/control", {"Authorization": [bearer, bearer]}),
        "two routes and no token": (400, "/v1/control", {"X-DSH-Route": [relay_route.id] * 2, "Authorization": None}),
        "no token": (401, "/v1/control", {"Authorization": None}),
        "padded token": (401, "/v1/control", {"Authorization": bearer + "="}),
        "no route": (401, "/v1/control", {"X-DSH-Route": None}),
        "unknown path and token not canonical": (401, "/v1/other", {"Authorization": f"Bearer {'A' * 42}B"}),
        "unknown path and route in capitals": (401, "/v1/other", {"X-DSH-Route": "A" * 32}),
        "unknown path": (404, "/v1/other", {}),
        "query": (404, "/v1/control?x=1", {}),
        "unknown path and a phone's header": (404, "/v2/control", {"X-DSH-Access": str(uuid.uuid4())}),
        "a phone's header": (401, "/v1/control", {"X-DSH-Access": str(uuid.uuid4())}),
        "a host's header": (401, "/v1/mobile", {"X-DSH-Stream": str(uuid.uuid4())}),
        "wrong token": (401, "/v1/control", {"Authorization": f"Bearer {secrets.token_urlsafe(32)}"}),
        "unknown route": (401, "/v1/control", {"X-DSH-Route": secrets.token_hex(16)}),
    }

    seen = {name: relay.status(path, good | changes, *method) for name, (_, path, changes, *method) in cases.items()}

    assert seen == {name: case[0] for name, case in cases.items()}


def test_no_extension_is_negotiated(relay, relay_route):
    reply, _ = relay.upgrade("/v1/control", relay_route.headers | {"Sec-WebSocket-Extensions": "permessage-deflate"})
    assert reply.status == 101
    assert "sec-websocket-extensions" not in reply.headers


def test_a_second_control_does_not_take_over(relay, relay_route):
    control = relay_route.online()
    assert relay.status("/v1/control", relay_route.headers) == 409
    control.publish([])


def test_a_phone_gets_503_until_the_first_snapshot_is_acknowledged(relay, relay_route):
    access = Access()
    phone = relay_route.phone_headers(access)
    assert relay.status("/v1/mobile", phone | {"X-DSH-Route": secrets.token_hex(16)}) == 503
    assert relay.status("/v1/mobile", phone) == 503
    control = relay_route.greeted()
    assert relay.status("/v1/mobile", phone) == 503

    control.publish([access.grant()])

    assert relay.status("/v1/mobile", phone) == 101


def test_a_phone_needs_its_own_grant_and_token(relay, relay_route, other_relay_route):
    mine, theirs = Access(), Access()
    relay_route.online(mine)
    other_relay_route.online(theirs)
    phone = relay_route.phone_headers(mine)
    wrong = [
        relay_route.phone_headers(theirs),
        phone | {"Authorization": f"Bearer {theirs.token}"},
        phone | {"Authorization": f"Bearer {relay_route.token}"},
        phone | {"X-DSH-Access": None},
    ]
    assert [relay.status("/v1/mobile", headers) for headers in wrong] == [401] * len(wrong)


def test_a_stream_is_joined_once_and_only_by_its_own_host(relay, relay_route, other_relay_route):
    access = Access()
    other_relay_route.online()
    _, order = relay_route.online(access).dial(access)
    host = relay_route.host_headers(order)
    wrong = [
        other_relay_route.host_headers(order),
        host | {"Authorization": f"Bearer {access.token}"},
        host | {"X-DSH-Join": secrets.token_urlsafe(32)},
        host | {"X-DSH-Join": None},
        host | {"X-DSH-Stream": str(uuid.uuid4())},
    ]

    assert [relay.status("/v1/host", headers) for headers in wrong] == [401] * len(wrong)
    assert [relay.status("/v1/host", host) for _ in range(2)] == [101, 401]


def test_one_address_gets_120_upgrades_a_minute(relay):
    assert [relay.status("/v1/control", {}) for _ in range(121)] == [401] * 120 + [429]


def test_one_address_gets_at_most_240_connections_a_minute(relay):
    """The harness has spent a few itself, waiting for the relay to start."""
    for _ in range(220):
        relay.connect().close()

    with pytest.raises(OSError):  # noqa: PT011, PT012 - a dropped handshake has no one error
        for _ in range(21):
            relay.connect().close()
