"""The proxies between the network and Selenium, which itself listens only on 127.0.0.1.

Selenium's own options would not do. A node obeys whoever names a session, and its status names them. The event bus
sends the registration secret to whoever subscribes.
"""

import asyncio
import contextlib
import hmac
import ipaddress
import threading
from collections.abc import Awaitable, Callable, Collection, Coroutine, Sequence
from functools import partial
from typing import Any, Self

import aiohttp
from aiohttp import web
from aiohttp.typedefs import Handler
from yarl import URL

from dshm_e2e.phone.grid import copying, password

LOOPBACK = "127.0.0.1"
BUS_PATH = "/dshm/bus"
BUS_HEARTBEAT_S = 20
CONNECT_DEADLINE_S = 10
NOT_PASSED_ON = {"host", "authorization", "connection", "keep-alive", "upgrade", "transfer-encoding", "expect"}


class GridProxies:
    """They serve from a thread of this process, so the password is in no command line and no file."""

    def __enter__(self) -> Self:
        self._loop = asyncio.new_event_loop()
        self._closing = contextlib.AsyncExitStack()
        threading.Thread(target=self._loop.run_forever, daemon=True).start()
        self._http = self._run(self._client())
        return self

    def __exit__(self, *_: object) -> None:
        self._run(self._closing.aclose())

    def require_password(self, host: str, port: int, inner_port: int, bus_ports: Sequence[int] = ()) -> None:
        """Passes on the requests that carry the password. A hub's event bus is served there too, over WebSockets."""
        wanted = password.authorization().encode()

        @web.middleware
        async def check(request: web.Request, handler: Handler) -> web.StreamResponse:
            if hmac.compare_digest(request.headers.get("Authorization", "").encode(errors="replace"), wanted):
                return await handler(request)
            value = {"error": "unknown error", "message": "The Grid wants its password", "stacktrace": ""}
            return web.json_response({"value": value}, status=401, headers={"WWW-Authenticate": password.CHALLENGE})

        async def inward(request: web.Request) -> web.StreamResponse:
            return await self._pass_on(
                request, URL(f"http://{LOOPBACK}:{inner_port}{request.rel_url}", encoded=True), {}
            )

        application = web.Application(middlewares=[check])
        for number, bus_port in enumerate(bus_ports):
            application.router.add_get(f"{BUS_PATH}/{number}", partial(_serve_bus, bus_port))
        self._run(self._serve(application, inward, host, port))

    def add_password(self, port: int) -> None:
        """The web proxy through which a hub calls its nodes. It adds the password."""
        headers = {"Authorization": password.authorization()}

        async def outward(request: web.Request) -> web.StreamResponse:
            # A page in a browser can reach this port, but cannot ask as one asks a proxy.
            if not (request.raw_path.startswith("http://") and _is_private(request.url.host)):
                raise web.HTTPForbidden
            return await self._pass_on(request, URL(request.raw_path, encoded=True), headers)

        self._run(self._serve(web.Application(), outward, LOOPBACK, port))

    def forward_bus(self, hub_url: str, ports: Sequence[int]) -> None:
        """Offers the event bus of a hub with a password on these ports of 127.0.0.1."""
        headers = {"Authorization": password.authorization()}

        async def carry(url: str, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            # The node dials again for as long as the hub is away.
            with contextlib.closing(writer), contextlib.suppress(aiohttp.ClientError, OSError):
                async with self._http.ws_connect(url, headers=headers, heartbeat=BUS_HEARTBEAT_S) as websocket:
                    await copying.over_websocket(websocket, reader, writer)

        for number, port in enumerate(ports):
            self._run(self._listen(partial(carry, f"{hub_url.rstrip('/')}{BUS_PATH}/{number}"), LOOPBACK, port))

    def admit_only(self, callers: Collection[str], host: str, port: int, inner_port: int) -> None:
        """For the node of somebody else's hub, which would send no password."""

        async def carry(reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
            with contextlib.closing(writer), contextlib.suppress(OSError):
                if writer.get_extra_info("peername")[0] in callers:
                    inner_reader, inner_writer = await asyncio.open_connection(LOOPBACK, inner_port)
                    with contextlib.closing(inner_writer):
                        await copying.between((reader, writer), (inner_reader, inner_writer))

        self._run(self._listen(carry, host, port))

    def _run[T](self, work: Coroutine[Any, Any, T]) -> T:
        return asyncio.run_coroutine_threadsafe(work, self._loop).result()

    async def _client(self) -> aiohttp.ClientSession:
        """A request for a session may wait in the hub's queue for minutes."""
        session = aiohttp.ClientSession(
            connector=aiohttp.TCPConnector(limit=0, force_close=True),
            timeout=aiohttp.ClientTimeout(sock_connect=CONNECT_DEADLINE_S),
            auto_decompress=False,
            skip_auto_headers=("Accept-Encoding", "Content-Type"),
        )
        return await self._closing.enter_async_context(session)

    async def _serve(self, application: web.Application, handler: Handler, host: str, port: int) -> None:
        application.router.add_route("*", "/{path:.*}", handler)
        runner = web.AppRunner(application, access_log=None, shutdown_timeout=0.1, handler_cancellation=True)
        await runner.setup()
        self._closing.push_async_callback(runner.cleanup)
        await web.TCPSite(runner, host, port).start()

    async def _listen(
        self, carry: Callable[[asyncio.StreamReader, asyncio.StreamWriter], Awaitable[None]], host: str, port: int
    ) -> None:
        self._closing.callback((await asyncio.start_server(carry, host, port)).close)

    async def _pass_on(self, request: web.Request, url: URL, added: dict[str, str]) -> web.Response:
        headers = [(name, value) for name, value in request.headers.items() if name.lower() not in NOT_PASSED_ON]
        body = request.content if request.body_exists else None
        try:
            async with self._http.request(
                request.method, url, headers=[*headers, *added.items()], data=body, allow_redirects=False
            ) as reply:
                kept = [(name, value) for name, value in reply.headers.items() if name.lower() not in NOT_PASSED_ON]
                if "Content-Type" not in reply.headers:
                    # aiohttp would call it binary, which Selenium refuses to read.
                    kept.append(("Content-Type", "application/json"))
                return web.Response(status=reply.status, headers=kept, body=await reply.read())
        except aiohttp.ClientError:
            # The caller must see a lost server as it would with no proxy between them.
            if request.transport:
                request.transport.abort()
            return web.Response(status=502)


def _is_private(host: str | None) -> bool:
    try:
        return ipaddress.ip_address(host or "").is_private
    except ValueError:
        return False


async def _serve_bus(port: int, request: web.Request) -> web.StreamResponse:
    # A browser that was given the password for the Grid's own page would add it for any other page.
    if "Origin" in request.headers:
        raise web.HTTPForbidden
    reader, writer = await asyncio.open_connection(LOOPBACK, port)
    with contextlib.closing(writer):
        await (websocket := web.WebSocketResponse(heartbeat=BUS_HEARTBEAT_S)).prepare(request)
        await copying.over_websocket(websocket, reader, writer)
    return websocket
