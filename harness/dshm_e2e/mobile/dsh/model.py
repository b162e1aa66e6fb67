"""The scripted language model: a server that says only what a scenario tells it to, when it tells it.

A prompt carries a marker, and the marker has a queue of moves. A prompt without one is answered at once.
"""

import asyncio
import json
import re
import uuid
from collections import Counter, defaultdict
from typing import Annotated, Any

from aiohttp import web
from typer import Option

from dshm_e2e.core.browsers import refuse_pages
from dshm_e2e.core.command_line import plain_typer
from dshm_e2e.mobile.dsh.markers import MARKER, UNSCRIPTED_ANSWER

MAX_REQUEST_BYTES = 512 * 2**20

type Move = dict[str, Any]


def marker_of(messages: list[dict[str, Any]]) -> str | None:
    """The marker of the prompt being answered.

    DSH sends a failed prompt again with the next one, so the last marker counts. After a tool call the prompt lies
    further back, behind the call and its result.
    """
    for message in reversed(messages):
        content = json.dumps(message["content"])
        if message["role"] == "assistant":
            if '"type": "tool_use"' not in content:
                return None
        elif markers := re.findall(MARKER, content):
            return str(markers[-1])
    return None


class StreamedMessage:
    """One streamed message in the Anthropic Messages format."""

    def __init__(self, request: web.Request) -> None:
        self._request = request
        self._index = 0
        self._in_text = False
        self.response = web.StreamResponse(headers={"Content-Type": "text/event-stream"})

    async def say(self, text: str) -> None:
        if not self._in_text:
            await self._send("content_block_start", index=self._index, content_block={"type": "text", "text": ""})
            self._in_text = True
        await self._send("content_block_delta", index=self._index, delta={"type": "text_delta", "text": text})

    async def call(self, tool: str, arguments: object) -> None:
        await self._end_text()
        block = {"type": "tool_use", "id": f"call-{uuid.uuid4()}", "name": tool, "input": {}}
        await self._send("content_block_start", index=self._index, content_block=block)
        delta = {"type": "input_json_delta", "partial_json": json.dumps(arguments)}
        await self._send("content_block_delta", index=self._index, delta=delta)
        await self._send("content_block_stop", index=self._index)

    async def fail(self, message: str) -> None:
        error = {"type": "invalid_request_error", "message": message}
        if self.response.prepared:
            await self._send("error", error=error)
        else:
            self.response = web.json_response({"error": error}, status=400)

    async def stop(self, reason: str) -> None:
        await self._end_text()
        await self._send("message_delta", delta={"stop_reason": reason})
        await self._send("message_stop")

    async def _end_text(self) -> None:
        if self._in_text:
            await self._send("content_block_stop", index=self._index)
            self._index += 1
            self._in_text = False

    async def _send(self, kind: str, **fields: object) -> None:
        if not self.response.prepared:
            await self.response.prepare(self._request)
            await self._send("message_start", message={"usage": {"input_tokens": 1}})
        await self.response.write(f"event: {kind}\ndata: {json.dumps({'type': kind, **fields})}\n\n".encode())

    async def play(self, move: Move) -> bool:
        """Returns whether the move ended the message."""
        if "text" in move:
            await self.say(move["text"])
        if "tool" in move:
            await self.call(move["tool"], move["arguments"])
        if "stop" in move:
            await self.stop(move["stop"])
        if "error" in move:
            await self.fail(move["error"])
        return "stop" in move or "error" in move


class ScriptedModel:
    def __init__(self) -> None:
        self._moves: defaultdict[str, asyncio.Queue[Move]] = defaultdict(asyncio.Queue)
        self._asked: Counter[str] = Counter()
        self._tools: dict[str, list[str]] = {}

    async def messages(self, request: web.Request) -> web.StreamResponse:
        body = await request.json()
        marker = marker_of(body["messages"])
        print(f"asked about {marker or 'an unscripted prompt'}", flush=True)
        reply = StreamedMessage(request)
        if marker is None:
            await reply.play({"text": UNSCRIPTED_ANSWER, "stop": "end_turn"})
        else:
            self._asked[marker] += 1
            self._tools[marker] = [tool["name"] for tool in body.get("tools", ())]
            while not await reply.play(await self._moves[marker].get()):
                pass
        return reply.response

    async def move(self, request: web.Request) -> web.Response:
        move = await request.json()
        self._moves[move.pop("marker")].put_nowait(move)
        return web.json_response(None)

    async def asked(self, request: web.Request) -> web.Response:
        return web.json_response(self._asked[(await request.json())["marker"]])

    async def tools(self, request: web.Request) -> web.Response:
        return web.json_response(self._tools.get((await request.json())["marker"]))

    async def ping(self, _: web.Request) -> web.Response:
        return web.json_response(True)


def main(port: Annotated[int, Option()], bind: str = "127.0.0.1") -> None:
    model = ScriptedModel()
    app = web.Application(client_max_size=MAX_REQUEST_BYTES, middlewares=[refuse_pages])
    app.router.add_post("/v1/messages", model.messages)
    for operation in (model.move, model.asked, model.tools, model.ping):
        app.router.add_post(f"/{operation.__name__}", operation)
    # A request that DSH gave up must not take the moves meant for its next one.
    web.run_app(app, host=bind, port=port, print=None, handler_cancellation=True, shutdown_timeout=0.1)


if __name__ == "__main__":
    plain_typer(main)()
