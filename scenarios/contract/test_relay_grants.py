"""The control socket: snapshots of grants, and what ends with them."""

import uuid
from dataclasses import replace

import pytest

from dshm_e2e import Access

pytestmark = pytest.mark.contract

DAY_S = 24 * 3600


def test_hello_and_open_name_a_generation_that_is_new_for_each_control(relay, relay_route):
    access = Access()
    first = relay_route.online(access)
    _, order = first.dial(access)
    generation = first.hello["generation"]
    assert first.hello == {"type": "hello", "version": 1, "generation": str(uuid.UUID(generation))}
    assert order.keys() == {"type", "streamId", "joinToken", "generation"}
    assert (order["type"], order["generation"], len(order["joinToken"])) == ("open", generation, 43)

    first.socket.send(b"not JSON")
    first.socket.until_end()

    assert relay_route.greeted().hello["generation"] != generation


def test_one_bad_snapshot_ends_control(relay_route):
    good = Access()
    faults = {
        "expired": {"grants": [good.grant(), Access(-1).grant()]},
        "over 366 days": {"grants": [Access(367 * DAY_S).grant()]},
        "expiry as text": {"grants": [good.grant(expiresAt=str(good.grant()["expiresAt"]))]},
        "repeated accessId": {"grants": [good.grant(), Access(id=good.id).grant()]},
        "accessId in capitals": {"grants": [good.grant(accessId="AAAAAAAA" + good.id[8:])]},
        "a token for a hash": {"grants": [good.grant(tokenHash=good.token)]},
        "9 streams": {"grants": [good.grant(maxStreams=9)]},
        "an invitation with 8 streams": {"grants": [good.grant(deviceId=None)]},
        "extra key in a grant": {"grants": [good.grant(note="")]},
        "missing key in a grant": {
            "grants": [{key: value for key, value in good.grant().items() if key != "deviceId"}]
        },
        "65 grants": {"grants": [Access().grant() for _ in range(65)]},
        "extra key": {"note": ""},
        "version 2": {"version": 2},
        "version true": {"version": True},
        "another type": {"type": "ack"},
        "requestId not a UUID": {"requestId": "1"},
    }

    for name, changes in faults.items():
        control = relay_route.greeted()
        control.socket.send(control.snapshot([]) | changes)
        assert control.socket.next_frame() is None, f"The relay took this snapshot: {name}"
    relay_route.online(*(Access(365 * DAY_S) for _ in range(64)))


def test_a_repeated_request_id_ends_control(relay_route):
    control = relay_route.greeted()
    control.socket.send(snapshot := control.snapshot([]))
    assert control.socket.receive_json() == {"type": "ack", "requestId": snapshot["requestId"]}

    control.socket.send(snapshot)

    assert control.socket.close_codes() == []


def test_a_route_takes_120_snapshots_a_minute(relay_route):
    control, grants = relay_route.greeted(), [Access().grant()]
    for _ in range(120):
        control.publish(grants)

    control.socket.send(control.snapshot(grants))

    assert control.socket.close_codes() == []


def test_a_snapshot_closes_the_streams_of_withdrawn_and_changed_grants_only(relay, relay_route):
    kept, withdrawn, changed = Access(), Access(), Access()
    control = relay_route.online(kept, withdrawn, changed)
    phone, host = control.stream(kept)
    doomed = [*control.stream(withdrawn), *control.stream(changed), control.dial(withdrawn)[0]]

    control.publish([kept.grant(), replace(changed, lasts_s=7200).grant()])

    assert [socket.close_codes() for socket in doomed] == [[]] * len(doomed)
    assert relay.status("/v1/mobile", relay_route.phone_headers(withdrawn)) == 401
    phone.send(b"still here")
    assert host.receive() == b"still here"


def test_expiry_closes_a_grants_streams_and_keeps_control(relay, relay_route):
    brief, lasting = Access(4), Access()
    control = relay_route.online(brief, lasting)

    assert [socket.close_codes() for socket in control.stream(brief)] == [[], []]

    assert relay.status("/v1/mobile", relay_route.phone_headers(brief)) == 401
    control.stream(lasting)


def test_losing_control_ends_the_streams_and_forgets_the_grants(relay, relay_route):
    access = Access()
    control = relay_route.online(access)
    stream = control.stream(access)

    control.socket.close()

    assert [socket.close_codes() for socket in stream] == [[], []]
    assert relay.status("/v1/mobile", relay_route.phone_headers(access)) == 503
    relay_route.online()
    assert relay.status("/v1/mobile", relay_route.phone_headers(access)) == 401


def test_revoking_a_route_closes_its_sockets_and_no_others(relay, relay_route):
    revoked, access = relay.provision(), Access()
    relay.renew()
    control, other = revoked.online(access), relay_route.online()
    sockets = [control.socket, *control.stream(access)]

    relay.revoke(revoked)

    assert [socket.close_codes() for socket in sockets] == [[]] * 3
    assert relay.status("/v1/control", revoked.headers) == 401
    other.publish([])


def test_streams_are_capped_while_pending_by_grant_and_by_route(relay, relay_route):
    invitation, first, second = Access(device_id=None), Access(), Access()
    control = relay_route.online(invitation, first, second)

    def status(access):
        return relay.status("/v1/mobile", relay_route.phone_headers(access))

    pending = [control.dial(first) for _ in range(4)]
    assert status(second) == 429
    for _, order in pending:
        relay.open("/v1/host", relay_route.host_headers(order))

    for access, more in ((first, 4), (invitation, 2), (second, 6)):
        streams = [control.stream(access) for _ in range(more)]
        assert status(access) == 429

    phone, host = streams[0]
    phone.close()
    host.until_end()
    assert status(second) == 101


def test_the_log_holds_no_secret_and_no_payload(relay, relay_route):
    access = Access()
    control = relay_route.online(access)
    phone, order = control.dial(access)
    relay.status(f"/v1/mobile?token={access.token}", relay_route.phone_headers(access))
    phone.send(b"PRIVATE")
    phone.until_end()
    control.socket.send(control.snapshot([access.grant(tokenHash=access.token)], PRIVATE=1))
    control.socket.until_end()

    log = relay.log()

    assert [word for word in (access.token, relay_route.token, order["joinToken"], "PRIVATE") if word in log] == []
    assert "Traceback" not in log
