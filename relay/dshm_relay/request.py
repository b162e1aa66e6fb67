"""Reading the head of an HTTP request, and the credentials of an upgrade."""

import re
from dataclasses import dataclass, field
from enum import Enum
from http import HTTPStatus

from dshm_relay import wire

HEAD_BYTES = 8192
HEADERS = 32

_NAME = r"[-!#$%&'*+.^_`|~0-9A-Za-z]+"
_REQUEST_LINE = re.compile(rf"({_NAME}) ([!-~]+) HTTP/1\.([01])")
_HEADER_LINE = re.compile(rf"({_NAME}):([\t -~\x80-\xff]*)")
_WEBSOCKET_KEY = re.compile(r"[A-Za-z0-9+/]{21}[AQgw]==")
_CREDENTIALS = ("authorization", "x-dsh-route", "x-dsh-access", "x-dsh-stream", "x-dsh-join")


class Refusal(Exception):
    """The reason goes to the log only, and never quotes the request."""

    def __init__(self, status: int, reason: str) -> None:
        super().__init__(reason)
        self.status = HTTPStatus(status)


class Unavailable(Refusal):
    """The caller may well hold a valid credential, so this is no failed attempt."""


class Endpoint(Enum):
    """Each with the headers that only it takes."""

    control = ()
    mobile = ("x-dsh-access",)
    host = ("x-dsh-stream", "x-dsh-join")


@dataclass(frozen=True)
class Request:
    method: str
    target: str
    is_http_11: bool
    headers: dict[str, list[str]] = field(repr=False)

    def header(self, name: str) -> str:
        return ", ".join(self.headers.get(name, ()))

    @property
    def is_upgrade(self) -> bool:
        options = {option.strip() for option in self.header("connection").lower().split(",")}
        return "upgrade" in self.headers and "upgrade" in options


@dataclass(frozen=True)
class Credentials:
    endpoint: Endpoint
    route_id: str
    token: str = field(repr=False)
    access_id: str
    stream_id: str
    join_token: str = field(repr=False)


def parse(head: bytes) -> Request:
    """`head` is all that comes before the blank line."""
    first, *lines = head.decode("latin-1").split("\r\n")
    if len(lines) > HEADERS:
        raise Refusal(400, f"over {HEADERS} headers")
    if not (request_line := _REQUEST_LINE.fullmatch(first)):
        raise Refusal(400, "malformed request line")
    headers: dict[str, list[str]] = {}
    for line in lines:
        if not (header := _HEADER_LINE.fullmatch(line)):
            raise Refusal(400, "malformed header")
        headers.setdefault(header[1].lower(), []).append(header[2].strip(" \t"))
    return Request(request_line[1], request_line[2], request_line[3] == "1", headers)


def credentials(request: Request, prefix: str) -> Credentials:
    """Makes, in the protocol's order, every check of an upgrade that needs no knowledge of routes."""
    if request.method != "GET":
        raise Refusal(403, "not a GET")
    if any(name in ("origin", "sec-websocket-protocol") or name.startswith("sec-fetch-") for name in request.headers):
        raise Refusal(403, "a browser's headers")
    if any(len(request.headers.get(name, ())) > 1 for name in _CREDENTIALS):
        raise Refusal(400, "a repeated credential header")
    route_id = request.header("x-dsh-route")
    scheme, _, token = request.header("authorization").partition(" ")
    if not (wire.is_route_id(route_id) and scheme == "Bearer" and wire.is_token(token)):
        raise Refusal(401, "route or bearer token missing or malformed")
    endpoint = _endpoint(request, prefix)
    _check_handshake(request)
    return Credentials(endpoint, route_id, token, *map(request.header, ("x-dsh-access", "x-dsh-stream", "x-dsh-join")))


def _endpoint(request: Request, prefix: str) -> Endpoint:
    endpoint = next((each for each in Endpoint if request.target == f"{prefix}/v1/{each.name}"), None)
    if endpoint is None:
        raise Refusal(404, "unknown path")
    if any(name in request.headers for other in Endpoint if other is not endpoint for name in other.value):
        raise Refusal(401, "a header of another endpoint")
    return endpoint


def _check_handshake(request: Request) -> None:
    if not (
        request.is_http_11
        and request.header("upgrade").lower() == "websocket"
        and request.header("sec-websocket-version") == "13"
        and _WEBSOCKET_KEY.fullmatch(request.header("sec-websocket-key"))
    ):
        raise Refusal(400, "not a WebSocket handshake of version 13")
