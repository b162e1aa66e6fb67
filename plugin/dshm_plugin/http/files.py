"""Routes that move attachments."""

import re
from contextlib import suppress
from urllib.parse import quote, unquote

from aiohttp import web

from dshm_plugin.errors import ApiError
from dshm_plugin.files import spool
from dshm_plugin.files.staging import MAX_FILE_BYTES, MEDIA_TYPES
from dshm_plugin.http.exchange import Exchange, no_content
from dshm_plugin.http.streaming import stream
from dshm_plugin.wire.text import is_segment

STALL_S = 30


async def upload(exchange: Exchange) -> web.Response:
    services, device_id, request = exchange.services, exchange.device.id, exchange.request
    chat = await services.directory.chat(device_id, exchange.session_id, execute=True)
    mime, size_bytes, name = _media_type(request), _size(request), _file_name(request)
    async with services.allowances.open_uploads.join(device_id, exchange.hang_up) as heard:
        staged = await services.staging.receive(device_id, chat, name, mime, size_bytes, exchange.chunks(heard))
    return await exchange.reply(staged, 201)


async def withdraw(exchange: Exchange) -> web.Response:
    services, device_id = exchange.services, exchange.device.id
    chat = await services.directory.chat(device_id, exchange.session_id, execute=True)
    services.staging.erase(services.staging.find_all(device_id, chat, [exchange.parameters["uploadId"]]))
    return no_content()


async def image(exchange: Exchange) -> web.StreamResponse:
    fetching = exchange.services.downloads.fetch(
        exchange.device.id, exchange.session_id, "image", exchange.parameters["id"]
    )
    async with fetching as (attachment, path):
        headers = {
            "Content-Type": attachment["mime"],
            "Content-Length": str(attachment["size"]),
            "Content-Disposition": "inline",
        }
        return await stream(exchange, headers, spool.read(path), stall_s=STALL_S)


async def file(exchange: Exchange) -> web.StreamResponse:
    services, device_id = exchange.services, exchange.device.id
    services.allowances.downloads.hit(device_id)
    fetching = services.downloads.fetch(device_id, exchange.session_id, "file", exchange.parameters["id"])
    async with fetching as (attachment, path):
        name = quote(attachment["name"], safe="")
        headers = {
            "Content-Type": "application/octet-stream",
            "Content-Length": str(attachment["size"]),
            "Content-Disposition": f"attachment; filename=\"download\"; filename*=UTF-8''{name}",
        }
        return await stream(exchange, headers, spool.read(path), stall_s=STALL_S)


def _media_type(request: web.BaseRequest) -> str:
    if (mime := request.headers.get("Content-Type", "")) not in MEDIA_TYPES or "Content-Encoding" in request.headers:
        raise ApiError("unsupported_media_type", f"Content-Type must be exactly one of {', '.join(MEDIA_TYPES)}.")
    return mime


def _size(request: web.BaseRequest) -> int:
    if not request.content_length:
        raise ApiError("invalid_request", "An upload needs a Content-Length of at least one byte.")
    if request.content_length > MAX_FILE_BYTES:
        raise ApiError("payload_too_large", "A file may be at most 20 MiB.")
    return request.content_length


def _file_name(request: web.BaseRequest) -> str:
    encoded = request.headers.get("X-File-Name", "upload")
    with suppress(UnicodeError):
        name = unquote(encoded, errors="strict")
        if re.fullmatch("(?:[ -$&-~]|%[0-9A-Fa-f]{2})+", encoded) and name.strip() and is_segment(name):
            return name
    message = "X-File-Name must be percent-encoded UTF-8 of at most 256 bytes, with no slash or control character."
    raise ApiError("invalid_request", message)
