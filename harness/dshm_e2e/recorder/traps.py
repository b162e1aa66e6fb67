"""The addon that stops one chosen request or reply, then lets it go on or loses it."""

import asyncio
import re

from mitmproxy import http


class Trap:
    """Catches the first request that matches: before the plugin sees it, or once the plugin has replied."""

    def __init__(self, stage: str, method: str, target: str) -> None:
        self.stage = stage
        self._method = method
        self._target = re.compile(target)
        self._armed = True
        self.caught = False
        self._forward: asyncio.Future[bool] = asyncio.get_running_loop().create_future()

    def claims(self, request: http.Request) -> bool:
        if self._armed and request.method == self._method and self._target.search(request.path):
            self._armed = False
            return True
        return False

    def decide(self, forward: bool) -> None:
        if not self._forward.done():
            self._forward.set_result(forward)

    async def hold(self, flow: http.HTTPFlow) -> None:
        self.caught = True
        if not await self._forward and flow.killable:
            flow.kill()


class Traps:
    def __init__(self) -> None:
        self.set: dict[str, Trap] = {}

    async def requestheaders(self, flow: http.HTTPFlow) -> None:
        trap = next((trap for trap in self.set.values() if trap.claims(flow.request)), None)
        if trap and trap.stage == "request":
            await trap.hold(flow)
        elif trap:
            flow.metadata["reply_trap"] = trap

    def responseheaders(self, flow: http.HTTPFlow) -> None:
        if flow.response and "reply_trap" in flow.metadata:
            flow.response.stream = False

    async def response(self, flow: http.HTTPFlow) -> None:
        if trap := flow.metadata.get("reply_trap"):
            await trap.hold(flow)
