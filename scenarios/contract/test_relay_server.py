"""A relay on a real server: strangers call, a proxy stands in front, certificates lapse and backups are restored."""

import secrets

import pytest

from dshm_e2e import Access

pytestmark = pytest.mark.contract


def expect_served(route):
    """Its computer comes online, and a phone's stream is joined and carries a message."""
    access = Access()
    phone, host = route.online(access).stream(access)
    phone.send(b"Still there?")
    assert host.receive() == b"Still there?"


def guess(relay, route, forwarded_for=None):
    wrong = {"Authorization": f"Bearer {secrets.token_urlsafe(32)}", "X-Forwarded-For": forwarded_for}
    return relay.status("/v1/control", route.headers | wrong)


def test_failed_attempts_from_the_owners_address_lock_nobody_out(relay, relay_route):
    """With no proxy in front, a forwarding header is the client's own word."""
    assert [guess(relay, relay_route, f"192.0.2.{number}") for number in range(122)] == [401] * 120 + [429] * 2
    expect_served(relay_route)


def test_health_checks_and_idle_connections_lock_nobody_out(relay, relay_route):
    for _ in range(125):
        assert relay.health() == 200
        relay.connect()
    expect_served(relay_route)


def test_silent_connections_do_not_lock_out_an_address_that_the_owner_uses(relay, relay_route, other_relay_route):
    expect_served(other_relay_route)
    for _ in range(250):
        relay.connect().close()
    expect_served(relay_route)


def test_behind_a_proxy_each_client_answers_for_its_own_failures(relay, relay_route):
    with relay.behind_proxy():
        forged = [guess(relay, relay_route, f"192.0.2.{number}, 203.0.113.7") for number in range(121)]
        one_network = [guess(relay, relay_route, f"2001:db8::{number:x}") for number in range(121)]
        unnamed = [guess(relay, relay_route) for _ in range(121)]

        assert forged == one_network == unnamed == [401] * 120 + [429]
        assert [guess(relay, relay_route, other) for other in ("203.0.113.8", "2001:db8:0:1::1")] == [401, 401]
        assert "203.0.113.7" in relay.log()
        assert "192.0.2." not in relay.log()
        expect_served(relay_route)


def test_a_renewed_certificate_is_served_and_cuts_no_stream(relay, relay_route):
    access = Access()
    control = relay_route.online(access)
    phone, host = control.stream(access)

    relay.renew_certificate()

    phone.send(b"Still there?")
    assert host.receive() == b"Still there?"
    control.stream(access)


def test_a_revoked_route_stays_revoked_after_a_restore(relay, relay_route):
    stolen = relay.provision()
    backup = relay.back_up()
    relay.revoke(stolen)

    relay.restore(backup)

    assert relay.status("/v1/control", stolen.headers) == 401, "The restore let the revoked computer back in"
    relay.renew()
    assert relay.status("/v1/control", stolen.headers) == 401, "The restart let the revoked computer back in"
    expect_served(relay_route)
