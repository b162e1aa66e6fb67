"""Whose request it is: the socket's peer, or the client that a trusted proxy names."""

import ipaddress
import re
from collections.abc import Sequence
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network

type Address = IPv4Address | IPv6Address
type Network = IPv4Network | IPv6Network

LOOPBACK = (ipaddress.ip_network("127.0.0.1"), ipaddress.ip_network("::1"))
SUBSCRIBER_BITS = 64

# Some proxies add the client's port.
_WITH_PORT = re.compile(r"\[(.*)\](?::\d+)?|([^:]*):\d+")


def address(text: str) -> Address:
    """Raises `ValueError`. A zone, which may be any text, is left out."""
    with_port = _WITH_PORT.fullmatch(text)
    parsed = ipaddress.ip_address(with_port[1] or with_port[2] or "" if with_port else text)
    return parsed if isinstance(parsed, IPv4Address) else parsed.ipv4_mapped or IPv6Address(parsed.packed)


def subscriber(client: Address) -> str:
    """What limits count by. One IPv6 subscriber can call from every address of a /64."""
    return str(client if isinstance(client, IPv4Address) else IPv6Network((client, SUBSCRIBER_BITS), strict=False))


class Proxies:
    def __init__(self, named: Sequence[Network] = (), *, or_loopback: bool = False) -> None:
        """Only a named proxy may stand behind another: a client on loopback is not taken for one more proxy."""
        self._named = named
        self._nearest = named or (LOOPBACK if or_loopback else ())

    def trusts(self, peer: Address) -> bool:
        return any(peer in network for network in self._nearest)

    def client(self, peer: Address, forwarded_for: str) -> Address:
        """Each proxy appends its own peer, so the list is read from its end. What comes before is the client's word."""
        if not self.trusts(peer):
            return peer
        for hop in reversed(forwarded_for.split(",")):
            try:
                peer = address(hop.strip())
            except ValueError:
                break
            if not any(peer in network for network in self._named):
                break
        return peer
