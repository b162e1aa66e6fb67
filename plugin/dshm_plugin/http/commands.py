"""Routes that give a command or read its receipt."""

from aiohttp import web

from dshm_plugin.errors import ApiError
from dshm_plugin.http.exchange import Exchange
from dshm_plugin.state import receipts
from dshm_plugin.wire.requests import Command
from dshm_plugin.wire.text import is_uuid


async def submit(shape: type[Command], exchange: Exchange) -> web.Response:
    services, device_id = exchange.services, exchange.device.id
    command = await exchange.body(shape)
    record = await services.admission.submit(device_id, exchange.parameters.get("sessionId"), command)
    return await exchange.reply(record.as_receipt(), record.http_status)


async def receipt(exchange: Exchange) -> web.Response:
    if not is_uuid(request_id := exchange.parameters["requestId"]):
        raise ApiError("invalid_request", "A request id is a UUID.")
    if not (record := await exchange.services.db.read(receipts.find, exchange.device.id, request_id.lower())):
        raise ApiError("not_found", "This phone has no receipt with that id.")
    return await exchange.reply(record.as_receipt())
