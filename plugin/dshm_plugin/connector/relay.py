"""The relay, as the connector sees it."""

import asyncio
import ipaddress
import socket
import ssl
from collections.abc import Mapping
from pathlib import Path
from urllib.parse import urlsplit

import aiofastnet
from picows import WSHandshakeError

from dshm_relay import wire
from dshm_relay.wire import limits

PREFIX_SEGMENTS = 4
_ADVICE = {
    401: "the route or stream is unknown to it, or the connector token is wrong",
    404: "check the path in the relay's URL",
    409: "another connector holds this route",
    429: "it is at one of its limits",
}


class Unreachable(Exception):
    """A socket could not be opened. The text is fit for the log."""


class RelayLink(wire.Link):
    ANY_FRAME_IS_A_SIGN_OF_LIFE = True

    def within_small_limit(self, size: int, now: float) -> bool:
        self._small.advance(now)
        if size < limits.SMALL_BELOW_BYTES:
            return self._small.take(now)
        # An upload is full messages with a short tail after each, so each full one pays for a tail.
        self._small.refund()
        return True

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        for option in (socket.SO_SNDBUF, socket.SO_RCVBUF):
            transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, option, limits.SOCKET_BUFFER_BYTES)
        super().connection_made(transport)


class Relay:
    def __init__(self, url: str, route_id: str, token: str, ca_path: Path | None) -> None:
        parts = urlsplit(url)
        if not parts.hostname or "@" in parts.netloc or "?" in url or "#" in url:
            raise ValueError("the relay's URL must be like wss://host[:port][/prefix]")
        if parts.scheme != "wss" and not (parts.scheme == "ws" and _is_loopback(parts.hostname)):
            raise ValueError("the relay's URL must begin with wss://, or with ws:// on loopback")
        if not (wire.is_route_id(route_id) and wire.is_token(token)):
            raise ValueError("the routeId or connectorToken is malformed; copy both from `dshm-relay provision`'s file")
        self._authority = parts.netloc
        self._prefix = wire.path_prefix(parts.path, segments=PREFIX_SEGMENTS)
        self._tls = ssl.create_default_context(cafile=ca_path) if parts.scheme == "wss" else None
        self._address = (parts.hostname, parts.port or (443 if self._tls else 80))
        self._headers = {"X-DSH-Route": route_id, "Authorization": f"Bearer {token}"}

    def link(self, endpoint: str, headers: Mapping[str, str] | None = None) -> RelayLink:
        """A socket that is not yet dialled, so that its owner can listen from the first message on."""
        return RelayLink(self._authority, f"{self._prefix}/v1/{endpoint}", {**self._headers, **(headers or {})})

    async def dial(self, link: RelayLink) -> None:
        try:
            async with asyncio.timeout(limits.DEADLINE_S):
                loop = asyncio.get_running_loop()
                await aiofastnet.create_connection(loop, lambda: link, *self._address, **wire.tls_options(self._tls))
                await link.upgraded()
        except TimeoutError:
            raise Unreachable(f"the relay did not answer within {limits.DEADLINE_S:g} s") from None
        except OSError as error:
            raise Unreachable(f"cannot reach the relay: {str(error) or type(error).__name__}") from None
        except WSHandshakeError as error:
            raise Unreachable(_refusal(error)) from None


def _refusal(error: WSHandshakeError) -> str:
    if error.response is None:
        return "the relay's answer was not HTTP"
    status = int(error.response.status)
    return f"the relay answered {status}: {_ADVICE.get(status, 'not an upgrade to WebSocket')}"


def _is_loopback(host: str) -> bool:
    try:
        return ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
