"""The relay under test, and the parts that a test plays on it."""

import base64
import contextlib
import hashlib
import os
import secrets
import socket
import ssl
import time
import uuid
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

from dshm_e2e.core import certificates
from dshm_e2e.core.errors import Failed
from dshm_e2e.core.processes.managed import ManagedProcess
from dshm_e2e.core.waiting import until
from dshm_e2e.mobile.history.exchanges import Exchange
from dshm_e2e.mobile.history.history import History
from dshm_e2e.mobile.hosts import RelayHost
from dshm_e2e.mobile.relay.websocket import TIMEOUT_S, Reply, WebSocket

RENEWAL_DEADLINE_S = 10

type Headers = Mapping[str, str | list[str] | None]
"""None leaves a header out, and a list repeats it."""


@dataclass(frozen=True)
class Access:
    """What a phone holds. With no device, it is an invitation's."""

    lasts_s: float = 3600
    device_id: str | None = field(default_factory=lambda: str(uuid.uuid4()))
    id: str = field(default_factory=lambda: str(uuid.uuid4()))
    token: str = field(default_factory=lambda: secrets.token_urlsafe(32), repr=False)
    made_at: float = field(default_factory=time.time)

    def grant(self, **changes: object) -> dict[str, object]:
        return {
            "accessId": self.id,
            "tokenHash": hashlib.sha256(self.token.encode()).hexdigest(),
            "deviceId": self.device_id,
            "expiresAt": int((self.made_at + self.lasts_s) * 1000),
            "maxStreams": 8 if self.device_id else 2,
            **changes,
        }


class Dialer:
    def __init__(self, url: str, source: str = "127.0.0.1") -> None:
        """`source` is the loopback address from which it calls."""
        self._address = urlsplit(url)
        self._source = source
        self._tls = ssl.create_default_context(cafile=certificates.authority().certificate)
        self._sockets: list[WebSocket] = []
        self.history = History()
        """The upgrades that it has asked for."""

    def hang_up(self) -> None:
        while self._sockets:
            self._sockets.pop().close()

    def connect(self) -> WebSocket:
        """A connection on which nothing has been asked yet."""
        host = self._address.hostname
        connection = socket.create_connection((host, self._address.port or 443), TIMEOUT_S, (self._source, 0))
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        if self._address.scheme == "wss":
            connection = self._tls.wrap_socket(connection, server_hostname=host)
        self._sockets.append(WebSocket(connection))
        return self._sockets[-1]

    def upgrade(self, path: str, headers: Headers, method: str = "GET") -> tuple[Reply, WebSocket]:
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
        asked = self.history.exchanges
        asked.append(Exchange(method, path, started, time.time(), reply.status, delivered=True, number=len(asked)))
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


class Relay(Dialer):
    def __init__(self, url: str, process: ManagedProcess, host: RelayHost) -> None:
        super().__init__(url)
        self._host = host
        self._service = process
        self._log_start = 0

    def renew(self) -> None:
        """Starts a new process, whose rate limits nothing has used."""
        self.hang_up()
        self._service.stop()
        self._log_start = len(self._service.log())
        self._service.start()
        self.history = History(began=time.time())

    def provision(self) -> "RelayRoute":
        provisioned = self._host.provision()
        return RelayRoute(self, provisioned["routeId"], provisioned["connectorToken"])

    def revoke(self, route: "RelayRoute") -> None:
        self._host.command("revoke-route", "--route", route.id)

    @contextlib.contextmanager
    def behind_proxy(self) -> Iterator[None]:
        """Starts it anew with `--external-tls`. In the block the test plays the proxy, on loopback."""
        usual = self._address
        try:
            with self._host.installation().with_external_tls():
                self.renew()
                self._address = usual._replace(scheme="ws")
                yield
        finally:
            self._address = usual
            self._service.stop()
            self._service.start()

    def renew_certificate(self) -> None:
        """Replaces its files, and returns once new connections are shown the new one."""
        renewed = self._host.installation().renew_certificate()
        address = (str(self._address.hostname), self._address.port or 443)
        until(
            "the renewed certificate to be served",
            lambda: "the new one" if ssl.get_server_certificate(address, timeout=TIMEOUT_S) == renewed else "the old",
            "the new one".__eq__,
            within_s=RENEWAL_DEADLINE_S,
        )

    def back_up(self) -> Path:
        return self._host.installation().back_up()

    def restore(self, backup: Path) -> None:
        """Under the running process."""
        self._host.installation().restore(backup)

    def log(self) -> str:
        """That of the present process."""
        return self._service.log()[self._log_start :]


@dataclass(frozen=True)
class RelayRoute:
    relay: Dialer
    id: str
    token: str = field(repr=False)

    @property
    def headers(self) -> dict[str, str]:
        return {"X-DSH-Route": self.id, "Authorization": f"Bearer {self.token}"}

    def phone_headers(self, access: Access) -> dict[str, str]:
        return {"X-DSH-Route": self.id, "Authorization": f"Bearer {access.token}", "X-DSH-Access": access.id}

    def host_headers(self, order: Mapping[str, Any]) -> dict[str, str]:
        return {**self.headers, "X-DSH-Stream": order["streamId"], "X-DSH-Join": order["joinToken"]}

    def greeted(self) -> "RelayControl":
        """A control socket that has had its `hello`."""
        websocket = self.relay.open("/v1/control", self.headers)
        return RelayControl(self, websocket, websocket.receive_json())

    def online(self, *accesses: Access) -> "RelayControl":
        control = self.greeted()
        control.publish(access.grant() for access in accesses)
        return control


@dataclass(frozen=True)
class RelayControl:
    route: RelayRoute
    socket: WebSocket
    hello: Any

    def snapshot(self, grants: Iterable[Mapping[str, object]], **changes: object) -> dict[str, object]:
        return {"type": "grants", "version": 1, "requestId": str(uuid.uuid4()), "grants": list(grants), **changes}

    def publish(self, grants: Iterable[Mapping[str, object]]) -> None:
        self.socket.send(snapshot := self.snapshot(grants))
        _expect(self.socket, {"type": "ack", "requestId": snapshot["requestId"]})

    def dial(self, access: Access) -> tuple[WebSocket, Any]:
        """A phone that waits for its host, and the `open` that it caused."""
        return self.route.relay.open("/v1/mobile", self.route.phone_headers(access)), self.socket.receive_json()

    def stream(self, access: Access) -> tuple[WebSocket, WebSocket]:
        """The phone's and the host's socket, both past `ready`."""
        phone, order = self.dial(access)
        host = self.route.relay.open("/v1/host", self.route.host_headers(order))
        for websocket in (phone, host):
            _expect(websocket, {"type": "ready", "version": 1})
        return phone, host


def _expect(websocket: WebSocket, wanted: Mapping[str, object]) -> None:
    if (got := websocket.receive_json()) != wanted:
        raise Failed(f"Wanted {wanted} from the relay, but got {got}")
