"""Version 1 of the relay protocol: all that the relay and the plugin's connector have in common."""

from dshm_relay.wire.identifiers import is_route_id, is_token, new_token, new_uuid, path_prefix, token_hash
from dshm_relay.wire.link import Link, tls_options
from dshm_relay.wire.messages import Ack, Grant, Grants, Hello, Message, Open, Ready, Violation, decode
from dshm_relay.wire.socket_errors import quiet_socket_errors
from dshm_relay.wire.window import Window

__all__ = [
    "Ack",
    "Grant",
    "Grants",
    "Hello",
    "Link",
    "Message",
    "Open",
    "Ready",
    "Violation",
    "Window",
    "decode",
    "is_route_id",
    "is_token",
    "new_token",
    "new_uuid",
    "path_prefix",
    "quiet_socket_errors",
    "tls_options",
    "token_hash",
]
