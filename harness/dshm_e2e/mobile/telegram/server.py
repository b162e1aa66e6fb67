"""Serves the stand-in: the Bot API to the plugin, and on another port the controls to the harness."""

import asyncio
import json
import ssl
import time
from dataclasses import dataclass, field
from typing import Annotated, Any, Literal

from aiohttp import web
from typer import Option

from dshm_e2e.core.browsers import refuse_pages
from dshm_e2e.core.command_line import plain_typer
from dshm_e2e.mobile.telegram.api import BotApi, Parameters
from dshm_e2e.mobile.telegram.groups import BotApiError, Group, Json


@dataclass
class CallTrap:
    """Catches the calls of a method in whose parameters `saying` stands, until it is healed or has caught `times`."""

    action: Literal["hold", "lose_reply", "refuse", "garble", "flood"]
    method: str = "sendMessage"
    saying: str = ""
    times: int | None = None
    code: int = 0
    description: str = ""
    seconds: int = 0
    caught: int = 0
    healed: asyncio.Event = field(default_factory=asyncio.Event)

    def catches(self, method: str, parameters: Parameters) -> bool:
        is_set = not self.healed.is_set() and self.caught != self.times
        return is_set and method == self.method and self.saying in json.dumps(parameters, ensure_ascii=False)


class StandIn:
    def __init__(self) -> None:
        self._traps: list[CallTrap] = []
        self.reset("")

    async def serve(self, request: web.Request) -> web.Response:
        """Records the call. Its status stays None if the reply never left."""
        method, given = request.match_info["method"], await _parameters(request)
        call: Json = {"number": len(self._calls), "time": time.time(), "method": method, "parameters": given}
        self._calls.append(call)
        try:
            response = await self._reply(request, call)
        except BotApiError as error:
            call["description"] = str(error)
            response = _refused(error)
        finally:
            call["ended"] = time.time()
        if request.transport and not request.transport.is_closing():
            call["status"] = response.status
        return response

    async def _reply(self, request: web.Request, call: Json) -> web.Response:
        method, parameters = call["method"], call["parameters"]
        trap = next((each for each in self._traps if each.catches(method, parameters)), None)
        if trap:
            trap.caught += 1
            call["trap"] = self._traps.index(trap)
        match trap:
            case CallTrap(action="hold"):
                await trap.healed.wait()
            case CallTrap(action="refuse"):
                raise BotApiError(trap.code, trap.description)
            case CallTrap(action="garble"):
                # As a proxy's error page does, it quotes the address.
                return web.Response(status=trap.code, text=f"<html>{request.path}</html>", content_type="text/html")
            case CallTrap(action="flood"):
                self.api.group(parameters).flood_until = time.time() + trap.seconds
        call["result"] = await self.api.call(request.match_info["token"], method, parameters)
        if trap and trap.action == "lose_reply" and request.transport:
            request.transport.abort()
        return web.json_response({"ok": True, "result": call["result"]})

    async def control(self, request: web.Request) -> web.Response:
        """An operation is one of the methods below, or a person's `write`, `rewrite` or `press`."""
        name = request.match_info["operation"]
        return web.json_response(getattr(self if hasattr(self, name) else self.api, name)(**await request.json()))

    def ping(self) -> bool:
        return True

    def reset(self, token: str) -> None:
        self.heal()
        self.api = BotApi(token)
        self._calls: list[Json] = []
        self._traps = []

    def add_group(self, group_id: int, members: list[int]) -> None:
        self.api.groups[group_id] = Group(group_id, members)

    def set_bot_status(self, group_id: int, status: str) -> None:
        self.api.groups[group_id].bot_status = status

    def add_topic(self, group_id: int) -> int:
        return self.api.groups[group_id].add_topic()

    def delete_topic(self, group_id: int, thread_id: int) -> None:
        self.api.groups[group_id].topics.remove(thread_id)

    def as_replied_to(self, group_id: int, message_id: int) -> Json:
        return self.api.groups[group_id].as_replied_to(message_id)

    def unconfirmed(self) -> list[int]:
        return [each["update_id"] for each in self.api.updates.unconfirmed]

    def calls(self) -> list[Json]:
        return self._calls

    def trap(self, **settings: Any) -> int:
        self._traps.append(CallTrap(**settings))
        return len(self._traps) - 1

    def heal(self, trap: int | None = None) -> None:
        for each in self._traps if trap is None else [self._traps[trap]]:
            each.healed.set()


async def _parameters(request: web.Request) -> dict[str, str]:
    """A client may send a query, a form or JSON."""
    body = await request.json() if request.content_type == "application/json" else await request.post()
    given = {**request.query, **body}
    return {name: value if isinstance(value, str) else json.dumps(value) for name, value in given.items()}


def _refused(error: BotApiError) -> web.Response:
    body = {"ok": False, "error_code": error.code, "description": str(error)}
    body |= {"parameters": error.parameters} if error.parameters else {}
    headers = {"Retry-After": str(wait_s)} if (wait_s := error.parameters.get("retry_after")) else {}
    return web.json_response(body, status=error.code, headers=headers)


def api_application(stand_in: StandIn) -> web.Application:
    application = web.Application()
    application.router.add_route("*", "/bot{token}/{method}", stand_in.serve)
    return application


async def _serve(api_port: int, control_port: int, cert: str, key: str, bind: str) -> None:
    stand_in, controls = StandIn(), web.Application(middlewares=[refuse_pages])
    controls.router.add_post("/{operation}", stand_in.control)
    tls = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    tls.load_cert_chain(cert, key)
    served = (api_application(stand_in), api_port, tls), (controls, control_port, None)
    for application, port, context in served:
        # A held request whose connection is cut must not take effect later.
        await (runner := web.AppRunner(application, handler_cancellation=True)).setup()
        await web.TCPSite(runner, bind, port, ssl_context=context).start()
    await asyncio.Event().wait()


def main(
    port: Annotated[int, Option()],
    control_port: Annotated[int, Option()],
    cert: Annotated[str, Option()],
    key: Annotated[str, Option()],
    bind: str = "127.0.0.1",
) -> None:
    asyncio.run(_serve(port, control_port, cert, key, bind))


if __name__ == "__main__":
    plain_typer(main)()
