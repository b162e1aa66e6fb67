"""The addon that stops one chosen request or reply, then lets it go on, loses it or puts a page in its place."""

import asyncio
import re

from mitmproxy import http

PAGE = b"<html><body><h1>Something is in the way</h1></body></html>"


class ArmedTrap:
    """Catches the first match: a request short of the upstream, or a reply, also to a request already under way."""

    def __init__(self, stage: str, method: str, target: str, saying: str = "") -> None:
        self._stage = stage
        self._method = method
        self._target = re.compile(target)
        self._saying = saying.encode()
        self.caught = False
        self._page_status: int | None = None
        self._forward: asyncio.Future[bool] = asyncio.get_running_loop().create_future()

    def awaits(self, stage: str, request: http.Request) -> bool:
        matches = (stage, request.method) == (self._stage, self._method) and self._target.search(request.path)
        return bool(matches) and not self.caught

    def is_said_in(self, reply: http.Response) -> bool:
        return self._saying in (reply.content or b"")

    def decide(self, forward: bool, page_status: int | None = None) -> None:
        if not self._forward.done():
            self._page_status = page_status
            self._forward.set_result(forward)

    async def hold(self, flow: http.HTTPFlow) -> None:
        self.caught = True
        if not await self._forward and flow.killable:
            flow.kill()
        elif self._page_status:
            flow.request.stream = False
            flow.response = http.Response.make(self._page_status, PAGE, {"Content-Type": "text/html"})


class Traps:
    def __init__(self) -> None:
        self.by_name: dict[str, ArmedTrap] = {}

    async def requestheaders(self, flow: http.HTTPFlow) -> None:
        if traps := self._awaiting("request", flow):
            await traps[0].hold(flow)

    def responseheaders(self, flow: http.HTTPFlow) -> None:
        if flow.response and self._awaiting("reply", flow):
            flow.response.stream = False

    async def response(self, flow: http.HTTPFlow) -> None:
        reply = flow.response
        if reply and not reply.stream and (traps := [t for t in self._awaiting("reply", flow) if t.is_said_in(reply)]):
            await traps[0].hold(flow)

    def _awaiting(self, stage: str, flow: http.HTTPFlow) -> list[ArmedTrap]:
        return [trap for trap in self.by_name.values() if trap.awaits(stage, flow.request)]
