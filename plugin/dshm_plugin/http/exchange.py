"""One request and its reply: reading bodies within their limits, and writing them as the phone expects."""

import asyncio
import gzip
import re
import time
from collections.abc import AsyncIterator, Callable, Mapping
from dataclasses import dataclass, field

from aiohttp import HttpVersion11, web
from aiohttp.http import HttpProcessingError
from pydantic import ValidationError
from pydantic_core import from_json

from dshm_plugin.devices.registry import Device
from dshm_plugin.errors import RETRYABLE, STATUS, ApiError, StorageFull
from dshm_plugin.http.target import Target
from dshm_plugin.limits import WINDOW_S
from dshm_plugin.services import Services
from dshm_plugin.wire.requests import Body
from dshm_plugin.wire.responses import Error
from dshm_plugin.wire.text import KIB, MAX_JSON_BYTES, encode, explain

MAX_BODY_BYTES = 64 * KIB
GZIP_FROM_BYTES = 1024
REQUEST_TIMEOUT_S = 120
PRIVATE = {"Cache-Control": "no-store", "X-Content-Type-Options": "nosniff"}
_JSON = {**PRIVATE, "Content-Type": "application/json; charset=utf-8", "Vary": "Accept-Encoding"}
_EXTRA_HEADERS = {401: {"WWW-Authenticate": "Bearer"}, 429: {"Retry-After": str(WINDOW_S)}}
_JSON_TYPE = re.compile(r'application/json(\s*;\s*charset=(utf-8|"utf-8"))?\s*', re.IGNORECASE)
_GZIP = re.compile(r"gzip(\s*;\s*q=(?!0(\.0*)?$)[01](\.[0-9]{0,3})?)?", re.IGNORECASE)


@dataclass(frozen=True)
class Exchange:
    services: Services
    request: web.BaseRequest
    target: Target
    parameters: Mapping[str, str]
    caller: Device | None
    began: float = field(default_factory=time.monotonic)

    @property
    def device(self) -> Device:
        assert self.caller is not None
        return self.caller

    @property
    def session_id(self) -> str:
        return self.parameters["sessionId"]

    def hang_up(self) -> None:
        """That also cancels the request's handler."""
        if transport := self.request.transport:
            transport.abort()

    async def chunks(self, on_each: Callable[[], object] = bool) -> AsyncIterator[bytes]:
        request = self.request
        if request.version == HttpVersion11 and request.headers.get("Expect", "").lower() == "100-continue":
            await request.writer.write(b"HTTP/1.1 100 Continue\r\n\r\n")
            request.writer.output_size = 0
        while chunk := await self._next_chunk():
            on_each()
            yield chunk

    async def body[B: Body](self, shape: type[B]) -> B:
        headers = self.request.headers
        if not _JSON_TYPE.fullmatch(headers.get("Content-Type", "")) or "Content-Encoding" in headers:
            raise ApiError("unsupported_media_type", "Send application/json in UTF-8, without a content coding.")
        _refuse_oversized(self.request.content_length or 0)
        content = bytearray()
        async for chunk in self.chunks():
            content += chunk
            _refuse_oversized(len(content))
        return _parse(content, shape)

    async def reply(self, body: object, status: int = 200) -> web.Response:
        content = encode(body)
        if len(content) > MAX_JSON_BYTES:
            raise ApiError("payload_too_large", "The reply would be over 2 MiB.")
        codings = ",".join(self.request.headers.getall("Accept-Encoding", ())).split(",")
        if len(content) < GZIP_FROM_BYTES or not any(_GZIP.fullmatch(coding.strip()) for coding in codings):
            return web.Response(status=status, body=content, headers=_JSON)
        packed = await asyncio.to_thread(gzip.compress, content, 4)
        return web.Response(status=status, body=packed, headers={**_JSON, "Content-Encoding": "gzip"})

    async def _next_chunk(self) -> bytes:
        try:
            async with asyncio.timeout(self.began + REQUEST_TIMEOUT_S - time.monotonic()):
                return await self.request.content.readany()
        except (TimeoutError, ConnectionError, HttpProcessingError, web.RequestPayloadError):
            raise ApiError("invalid_request", "The body was malformed, cut short or too slow.") from None


def no_content() -> web.Response:
    return web.Response(status=204, headers=PRIVATE)


def refusal(error: ApiError) -> web.Response:
    status = STATUS[error.code]
    body = Error(error={"code": error.code, "message": error.message, "retryable": error.code in RETRYABLE})
    if isinstance(error, StorageFull):
        body["error"]["reason"] = "storage_full"
    return web.Response(status=status, body=encode(body), headers={**_JSON, **_EXTRA_HEADERS.get(status, {})})


def _refuse_oversized(size_bytes: int) -> None:
    if size_bytes > MAX_BODY_BYTES:
        raise ApiError("payload_too_large", "A JSON body may be at most 64 KiB.")


def _parse[B: Body](content: bytearray, shape: type[B]) -> B:
    try:
        return shape.model_validate(from_json(content, allow_inf_nan=False))
    except ValidationError as error:
        raise ApiError("invalid_request", explain(error)) from None
    except ValueError:
        raise ApiError("invalid_request", "The body is not JSON in UTF-8, or is nested too deeply.") from None
