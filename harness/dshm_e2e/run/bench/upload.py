"""An upload by each route, made as the app makes it: TLS to the plugin, inside the relay's messages or bare."""

import json
import random
import socket
import ssl
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager, closing, contextmanager, suppress
from functools import partial
from typing import Any
from urllib.parse import urlsplit

from dshm_e2e.core import Failed
from dshm_e2e.mobile.relay.dialer import Dialer
from dshm_e2e.mobile.relay.websocket import READ_BYTES, TIMEOUT_S
from dshm_e2e.run.bench.benchmark import Readings, in_turns
from dshm_e2e.run.bench.fixtures import BenchFixtures, fresh_fixtures, local_stack

FILE = random.Random(1).randbytes(5_000_000)
LINKS = ("relay", "connector", "direct")
KILOBYTES_PER_S = 12_500
MESSAGE_BYTES = 32 * 1024
# A device may make 12 uploads a minute.
ROUNDS = 4

type ByteChannel = tuple[Callable[[bytes], None], Callable[[], bytes]]
"""Sends bytes to the plugin, and receives some."""
type Connect = Callable[[], AbstractContextManager[ByteChannel]]


def through_relay() -> Readings:
    """Every link is limited, so the relay's route has two such links and the direct one has one."""
    with local_stack() as stack:
        while True:
            with fresh_fixtures(stack) as fixtures:
                relayed, direct = _paired(fixtures)
                for link in LINKS:
                    stack.links.add_toxic(link, "bandwidth", "upstream", rate=KILOBYTES_PER_S)
                reading = in_turns(relayed, direct, ROUNDS)
            yield reading


def _paired(fixtures: BenchFixtures) -> list[Callable[[], float]]:
    """For each route, a function that uploads the file on a new connection and returns the ms that it took."""
    invitation = fixtures.computer.invite("relay")
    relay, post = invitation["relay"], partial(_post, invitation)
    asking = json.dumps({"pairingToken": invitation["pairingToken"], "deviceName": "Benchmark"}).encode()
    pairing = post(partial(_relayed, relay), "pairings", {"Content-Type": "application/json"}, asking)
    headers = {"Authorization": f"Bearer {pairing['deviceToken']}", "Content-Type": "application/octet-stream"}
    target = f"sessions/{fixtures.chat.id}/uploads"

    def upload(connect: Connect) -> float:
        started = time.perf_counter()
        post(connect, target, headers, FILE)
        return (time.perf_counter() - started) * 1000

    direct = partial(_direct, fixtures.scenario.stack.addresses.phone_to_plugin)
    return [partial(upload, partial(_relayed, relay | pairing["relayAccess"])), partial(upload, direct)]


@contextmanager
def _relayed(access: Mapping[str, str]) -> Iterator[ByteChannel]:
    headers = {
        "X-DSH-Route": access["routeId"],
        "X-DSH-Access": access["accessId"],
        "Authorization": f"Bearer {access['accessToken']}",
    }
    with closing(Dialer(access["url"]).open("/v1/mobile", headers)) as websocket:
        websocket.receive()  # ready
        yield websocket.send, websocket.receive


@contextmanager
def _direct(url: str) -> Iterator[ByteChannel]:
    address = urlsplit(url)
    with socket.create_connection((address.hostname, address.port or 443), TIMEOUT_S) as connection:
        connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        yield connection.sendall, partial(connection.recv, READ_BYTES)


def _post(invitation: Mapping[str, Any], connect: Connect, target: str, headers: Mapping[str, str], body: bytes) -> Any:
    """Returns the JSON of a 201."""
    name = urlsplit(invitation["baseUrl"]).hostname
    fields = {"Host": name, "Content-Length": len(body), **headers}
    head = "".join(
        [f"POST /v1/{target} HTTP/1.1\r\n", *(f"{key}: {value}\r\n" for key, value in fields.items()), "\r\n"]
    )
    with connect() as channel:
        tls = _Tls(channel, ssl.create_default_context(cadata=invitation["certificatePem"]), name)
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
    def __init__(self, channel: ByteChannel, context: ssl.SSLContext, name: str | None) -> None:
        self._send, self._receive = channel
        self._incoming, self._outgoing = ssl.MemoryBIO(), ssl.MemoryBIO()
        self._tls = context.wrap_bio(self._incoming, self._outgoing, server_hostname=name)
        self._completed(self._tls.do_handshake)

    def write(self, data: bytes) -> None:
        self._tls.write(data)
        self._flush()

    def read(self) -> bytes:
        if not (data := self._completed(partial(self._tls.read, READ_BYTES))):
            raise Failed("The plugin closed the connection before its reply was whole")
        return data

    def _flush(self) -> None:
        while piece := self._outgoing.read(MESSAGE_BYTES):
            self._send(piece)

    def _completed[T](self, step: Callable[[], T]) -> T:
        while True:
            with suppress(ssl.SSLWantReadError):
                return step()
            self._flush()
            if received := self._receive():
                self._incoming.write(received)
            else:
                self._incoming.write_eof()
