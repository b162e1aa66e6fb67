"""An upload by each route, made as the app makes it: TLS to the plugin, inside the relay's messages or bare."""

import json
import random
import socket
import ssl
import statistics
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from dshm_e2e.core.errors import Failed
from dshm_e2e.mobile.relay.client import Dialer
from dshm_e2e.mobile.relay.websocket import READ_BYTES, TIMEOUT_S
from dshm_e2e.net.links import LinkName
from dshm_e2e.run.bench.figure import Reading, Readings
from dshm_e2e.run.bench.stage import Stage, local_stack, staged

FILE = random.Random(1).randbytes(5_000_000)
LINKS: tuple[LinkName, ...] = ("relay", "connector", "direct")
KILOBYTES_PER_S = 12_500
MESSAGE_BYTES = 32 * 1024
# A device may make 12 uploads a minute.
UPLOADS = 5

type Carrier = tuple[Callable[[bytes], None], Callable[[], bytes]]
"""Sends bytes to the plugin, and receives some."""
type Route = Callable[[], AbstractContextManager[Carrier]]


def through_relay() -> Readings:
    """Every link is limited, so the relay's route has two such links and the direct one has one."""
    with local_stack() as stack:
        while True:
            with staged(stack) as stage:
                uploads = _paired(stage)
                for link in LINKS:
                    stack.links.add_toxic(link, "bandwidth", "upstream", rate=KILOBYTES_PER_S)
                _, *rounds = ([upload() for upload in uploads] for _ in range(UPLOADS))
            relayed, direct = map(statistics.median, zip(*rounds, strict=True))
            yield Reading(relayed, direct)


def _paired(stage: Stage) -> list[Callable[[], float]]:
    """For each route, a function that uploads the file on a new connection and returns the ms that it took."""
    invitation = stage.computer.invite("relay")
    relay, post = invitation["relay"], partial(_post, invitation)
    asking = json.dumps({"pairingToken": invitation["pairingToken"], "deviceName": "Benchmark"}).encode()
    pairing = post(partial(_relayed, relay), "pairings", {"Content-Type": "application/json"}, asking)
    headers = {"Authorization": f"Bearer {pairing['deviceToken']}", "Content-Type": "application/octet-stream"}
    target = f"sessions/{stage.chat.id}/uploads"

    def upload(route: Route) -> float:
        started = time.perf_counter()
        post(route, target, headers, FILE)
        return (time.perf_counter() - started) * 1000

    direct = partial(_direct, stage.rig.stack.addresses.phone_to_plugin)
    return [partial(upload, partial(_relayed, relay | pairing["relayAccess"])), partial(upload, direct)]


@contextmanager
def _relayed(access: Mapping[str, str]) -> Iterator[Carrier]:
    headers = {
        "X-DSH-Route": access["routeId"],
        "X-DSH-Access": access["accessId"],
        "Authorization": f"Bearer {access['accessToken']}",
    }
    with closing(Dialer(access["url"]).open("/v1/mobile", headers)) as websocket:
        websocket.receive()  # ready
        yield websocket.send, websocket.receive


@contextmanager
def _direct(url: str) -> Iterator[Carrier]:
    address = urlsplit(url)
    with socket.create_connection((address.hostname, address.port or 443), TIMEOUT_S) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        yield connection.sendall, partial(connection.recv, READ_BYTES)


def _post(invitation: Mapping[str, Any], route: Route, target: str, headers: Mapping[str, str], body: bytes) -> Any:
    """Returns the JSON of a 201."""
    name = urlsplit(invitation["baseUrl"]).hostname
    fields = {"Host": name, "Content-Length": len(body), **headers}
    head = "".join(
        [f"POST /v1/{target} HTTP/1.1\r\n", *(f"{key}: {value}\r\n" for key, value in fields.items()), "\r\n"]
    )
    with route() as carrier:
        tls = _Tls(carrier, ssl.create_default_context(cadata=invitation["certificatePem"]), name)
        tls.write(head.encode())
        for start in range(0, len(body), MESSAGE_BYTES):
            tls.write(body[start : start + MESSAGE_BYTES])
        reply = b""
        while True:
            reply += tls.read()
            with suppress(ValueError):
                answer = json.loads(reply.partition(b"\r\n\r\n")[2])
                break
    if not reply.startswith(b"HTTP/1.1 201"):
        raise Failed(f"Wanted 201 from POST {target}, but got {answer}")
    return answer


class _Tls:
    def __init__(self, carrier: Carrier, context: ssl.SSLContext, name: str | None) -> None:
        self._send, self._receive = carrier
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = context.wrap_bio(self._incoming, self._outgoing, server_hostname=name)
        self._pumped(self._tls.do_handshake)

    def write(self, data: bytes) -> None:
        self._tls.write(data)
        self._flush()

    def read(self) -> bytes:
        if not (data := self._pumped(partial(self._tls.read, READ_BYTES))):
            raise Failed("The plugin closed the connection before its reply was whole")
        return data

    def _flush(self) -> None:
        while piece := self._outgoing.read(MESSAGE_BYTES):
            self._send(piece)

    def _pumped[T](self, step: Callable[[], T]) -> T:
        while True:
            with suppress(ssl.SSLWantReadError):
                return step()
            self._flush()
            if received := self._receive():
                self._incoming.write(received)
            else:
                self._incoming.write_eof()
