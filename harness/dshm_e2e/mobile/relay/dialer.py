"""Connections to a relay, with any request on them."""

import base64
import os
import socket
import ssl
import time
from collections.abc import Mapping
from urllib.parse import urlsplit

from dshm_e2e.core import Failed, certificates
from dshm_e2e.mobile.exchanges import Exchange
from dshm_e2e.mobile.relay.websocket import TIMEOUT_S, HttpReply, WebSocket

type Headers = Mapping[str, str | list[str] | None]
"""None leaves a header out, and a list repeats it."""


class Dialer:
    def __init__(self, url: str, source: str = "127.0.0.1") -> None:
        """`source` is the loopback address from which it calls."""
        self.address = urlsplit(url)
        self._source = source
        self._tls = ssl.create_default_context(cafile=certificates.authority().certificate)
        self._sockets: list[WebSocket] = []
        self.exchanges: list[Exchange] = []
        """The upgrades that it has asked for."""

    def hang_up(self) -> None:
        while self._sockets:
            self._sockets.pop().close()

    def connect(self) -> WebSocket:
        """A connection on which nothing has been asked yet."""
        host = self.address.hostname
        connection = socket.create_connection((host, self.address.port or 443), TIMEOUT_S, (self._source, 0))
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if self.address.scheme == "wss":
            connection = self._tls.wrap_socket(connection, server_hostname=host)
        self._sockets.append(WebSocket(connection))
        return self._sockets[-1]

    def upgrade(self, path: str, headers: Headers, method: str = "GET") -> tuple[HttpReply, WebSocket]:
        handshake = {
            "Host": "relay",
            "Connection": "Upgrade",
            "Upgrade": "websocket",
            "Sec-WebSocket-Version": "13",
            "Sec-WebSocket-Key": base64.b64encode(os.urandom(16)).decode(),
        }
        lines = [f"{method} {path} HTTP/1.1"]
        for name, values in {**handshake, **headers}.items():
            lines += [f"{name}: {value}" for value in ([values] if isinstance(values, str) else values or ())]
        started, websocket = time.time(), self.connect()
        reply = websocket.ask("\r\n".join([*lines, "", ""]).encode())
        asked = self.exchanges
        asked.append(Exchange(started, method, path, time.time(), reply.status, delivered=True, number=len(asked)))
        return reply, websocket

    def status(self, path: str, headers: Headers, method: str = "GET") -> int:
        return self.upgrade(path, headers, method)[0].status

    def health(self) -> int:
        return self.connect().ask(b"GET /healthz HTTP/1.1\r\nHost: relay\r\nConnection: close\r\n\r\n").status

    def open(self, path: str, headers: Headers) -> WebSocket:
        reply, websocket = self.upgrade(path, headers)
        if reply.status != 101:
            raise Failed(f"Wanted the upgrade of {path}, but the relay answered {reply.status}")
        return websocket
