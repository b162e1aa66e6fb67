from ipaddress import ip_network

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dshm_relay.clients import Proxies, address, subscriber

DEFAULT = Proxies(or_loopback=True)
NAMED = Proxies([ip_network("172.17.0.0/16"), ip_network("fd00::/8")], or_loopback=True)


@pytest.mark.parametrize(
    ("proxies", "peer", "header", "client"),
    [
        (DEFAULT, "127.0.0.1", "203.0.113.7", "203.0.113.7"),
        (DEFAULT, "::1", "203.0.113.7:4711", "203.0.113.7"),
        (DEFAULT, "::ffff:127.0.0.1", "[2001:DB8::7]:4711", "2001:db8::7"),
        (DEFAULT, "127.0.0.1", "::ffff:203.0.113.7", "203.0.113.7"),
        (DEFAULT, "127.0.0.1", "fe80::7%any text", "fe80::7"),
        (DEFAULT, "127.0.0.1", "", "127.0.0.1"),
        (DEFAULT, "127.0.0.1", "192.0.2.1, unknown", "127.0.0.1"),
        (DEFAULT, "127.0.0.1", "192.0.2.1, 127.0.0.1", "127.0.0.1"),
        (DEFAULT, "10.0.0.5", "192.0.2.1", "10.0.0.5"),
        (Proxies(), "127.0.0.1", "192.0.2.1", "127.0.0.1"),
        (NAMED, "172.17.0.1", "192.0.2.1, 203.0.113.7,fd00::2", "203.0.113.7"),
        (NAMED, "127.0.0.1", "192.0.2.1", "127.0.0.1"),
    ],
)
def test_the_client_is_the_last_address_that_a_trusted_proxy_gave(proxies, peer, header, client):
    assert str(proxies.client(address(peer), header)) == client


@settings(derandomize=True, deadline=None)
@given(st.text() | st.ip_addresses().map(str))
def test_nothing_that_a_client_sends_changes_its_address(forged):
    assert str(DEFAULT.client(address("::1"), f"{forged}, 203.0.113.7")) == "203.0.113.7"
    assert str(DEFAULT.client(address("203.0.113.7"), forged)) == "203.0.113.7"
    assert subscriber(DEFAULT.client(address("::1"), forged))


def test_ipv6_counts_by_network_and_ipv4_on_an_ipv6_socket_by_address():
    counted = [subscriber(address(each)) for each in ("2001:db8::1", "2001:db8::f:2", "::ffff:192.0.2.1")]
    assert counted == ["2001:db8::/64", "2001:db8::/64", "192.0.2.1"]
