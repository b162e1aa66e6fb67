"""Routes about the phone itself and what the computer offers it."""

import logging

from aiohttp import web

from dshm_plugin import HOST_VERSION, background
from dshm_plugin.chats import catalog
from dshm_plugin.clock import DAY_MS
from dshm_plugin.devices import offers, registry
from dshm_plugin.errors import ApiError
from dshm_plugin.http.exchange import Exchange, no_content
from dshm_plugin.services import Services
from dshm_plugin.wire import requests, responses
from dshm_plugin.wire.text import cut_bytes

FEATURES = (
    *("sessions", "textPrompt", "cancel", "liveSnapshots", "attachments", "questions", "steer", "queue"),
    *("rename", "models", "questionSkip", "fileDownload", "promptOutcomes", "deviceOutcomes"),
)
NEVER_OFFERED = ("approvals", "push", "notifications")

log = logging.getLogger(__name__)


async def pair(exchange: Exchange) -> web.Response:
    exchange.services.allowances.pairings_by_address.hit(exchange.request.remote or "")
    exchange.services.allowances.pairings.hit()
    body = await exchange.body(requests.Pair)
    return await exchange.reply(await background.to_the_end(_pair(exchange.services, body)), 201)


async def _pair(services: Services, body: requests.Pair) -> responses.Pairing:
    pairing = await services.db.write(offers.redeem, body.pairing_token, body.device_name, services.config.host_name)
    access = pairing.get("relayAccess")
    if access and not (services.relay and await services.relay.is_acknowledged(access["accessId"])):
        await services.db.write(registry.revoke, pairing["deviceId"])
        raise ApiError("unavailable", "The relay did not confirm the phone; make a new invitation.")
    log.info("paired device %s", pairing["deviceId"])
    return pairing


async def unpair(exchange: Exchange) -> web.Response:
    await exchange.services.db.write(registry.revoke, exchange.device.id)
    exchange.services.staging.erase_for(exchange.device.id)
    return no_content()


async def capabilities(exchange: Exchange) -> web.Response:
    services = exchange.services
    return await exchange.reply(
        responses.Capabilities(
            protocolVersion=1,
            hostVersion=HOST_VERSION,
            hostName=services.config.host_name,
            upstreamVersion=services.dsh_version,
            capabilities=dict.fromkeys(FEATURES, True) | dict.fromkeys(NEVER_OFFERED, False),
            notificationCapabilities=responses.NotificationCapabilities(
                version=1, coverage="degraded", feed=False, unifiedPush=False, retentionMs=7 * DAY_MS
            ),
            storage=services.spool.storage,
        )
    )


async def workspaces(exchange: Exchange) -> web.Response:
    rights = exchange.device.rights
    items = [
        responses.Workspace(id=each.id, name=cut_bytes(each.name, 256), canExecute=rights.may_execute(each.id))
        for each in await exchange.services.directory.workspaces()
        if rights.may_read(each.id)
    ]
    return await exchange.reply(responses.Workspaces(items=items))


async def presets(exchange: Exchange) -> web.Response:
    return await exchange.reply(responses.Presets(items=await catalog.presets(exchange.services.dsh)))


async def models(exchange: Exchange) -> web.Response:
    return await exchange.reply(await catalog.models(exchange.services.dsh))
