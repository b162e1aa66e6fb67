"""A new connection, until it has been answered or has become a WebSocket."""

import asyncio
from collections.abc import Callable
from http import HTTPStatus
from typing import cast

from dshm_relay import request
from dshm_relay.peer import Peer
from dshm_relay.request import Refusal, Request
from dshm_relay.routes import PeerHandler


class NewConnection(asyncio.BufferedProtocol):
    """`decide` raises `Refusal`, or returns a JSON body to answer with, or what to do with the upgraded socket.

    `refuse` is given each refusal, with its request if that could be read, and returns the status to answer with.
    """

    _socket: asyncio.Transport

    def __init__(
        self,
        on_first_bytes: Callable[[], None],
        decide: Callable[[Request], bytes | PeerHandler],
        refuse: Callable[[Refusal, Request | None], HTTPStatus],
    ) -> None:
        # Holds the peer after an upgrade, and None after anything else.
        self.passed: asyncio.Future[Peer | None] = asyncio.get_running_loop().create_future()
        self._on_first_bytes = on_first_bytes
        self._decide = decide
        self._refuse = refuse
        self._buffer = bytearray(request.HEAD_BYTES)
        self._size = 0
        self._is_answered = False

    def connection_made(self, transport: asyncio.BaseTransport) -> None:
        self._socket = cast(asyncio.Transport, transport)

    def connection_lost(self, exc: Exception | None) -> None:
        if not self.passed.done():
            self.passed.set_result(None)

    def get_buffer(self, sizehint: int) -> memoryview:
        return memoryview(self._buffer)[self._size :]

    def buffer_updated(self, nbytes: int) -> None:
        if self._is_answered or self.passed.done():
            return
        if not self._size:
            self._on_first_bytes()
        self._size += nbytes
        asked = None
        try:
            if (end := self._buffer.find(b"\r\n\r\n", 0, self._size)) >= 0:
                self._serve(asked := request.parse(bytes(self._buffer[:end])))
            elif self._size == request.HEAD_BYTES:
                raise Refusal(400, f"over {request.HEAD_BYTES} bytes of headers")
        except Refusal as refusal:
            self._answer(self._refuse(refusal, asked))

    def _serve(self, asked: Request) -> None:
        decision = self._decide(asked)
        if isinstance(decision, bytes):
            self._answer(HTTPStatus.OK, decision)
        else:
            self._upgrade(decision)

    def _upgrade(self, handle_peer: PeerHandler) -> None:
        peer = Peer()
        peer.on_open = lambda: handle_peer(peer)
        self.passed.set_result(peer)
        self._socket.set_protocol(peer)
        peer.connection_made(self._socket)
        peer.get_buffer(self._size)[: self._size] = self._buffer[: self._size]
        self._buffer = bytearray()  # this object lives as long as the socket
        peer.buffer_updated(self._size)

    def _answer(self, status: HTTPStatus, body: bytes = b"") -> None:
        self._is_answered = True
        self._size = 0
        lines = [f"HTTP/1.1 {status.value} {status.phrase}", "Connection: close", f"Content-Length: {len(body)}"]
        if body:
            lines += ["Content-Type: application/json", "Cache-Control: no-store"]
        self._socket.write("\r\n".join([*lines, "", ""]).encode() + body)
        self._socket.close()
