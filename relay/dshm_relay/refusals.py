"""Counting and logging what was refused. It comes after the check of a credential, and so can shut no valid one out."""

import logging
import time
from http import HTTPStatus

from dshm_relay import clients, wire
from dshm_relay.allowance import Allowance
from dshm_relay.clients import Address, Proxies
from dshm_relay.request import Refusal, Request, Unavailable

NOTICE_PAUSE_S = 3600

log = logging.getLogger(__name__)


class Refusals:
    def __init__(self, proxies: Proxies) -> None:
        self._proxies = proxies
        self._failed_upgrades = Allowance()
        self._log_lines = Allowance()
        self._flood_notices = wire.Window(1, 60)
        self._proxy_notices = wire.Window(1, NOTICE_PAUSE_S)

    def status_for(self, source: Address, refusal: Refusal, asked: Request | None) -> HTTPStatus:
        client = self._client(source, asked.header("x-forwarded-for") if asked else "")
        is_failed_upgrade = asked and asked.is_upgrade and not isinstance(refusal, Unavailable)
        if is_failed_upgrade and not self._failed_upgrades.take(clients.subscriber(client), time.monotonic()):
            refusal = Refusal(429, f"too many failed upgrades in a minute, and {refusal}")
        self._log(client, f"refused {client} with {refusal.status:d}: {refusal}")
        return refusal.status

    def note_silence(self, source: Address, reason: str) -> None:
        self._log(source, f"no request came from {source}: {reason}")

    def _client(self, source: Address, forwarded_for: str) -> Address:
        if forwarded_for and not self._proxies.trusts(source) and self._proxy_notices.take(time.monotonic()):
            log.warning("ignoring X-Forwarded-For from %s; if that is your proxy, give it to --trusted-proxy", source)
        return self._proxies.client(source, forwarded_for)

    def _log(self, client: Address, line: str) -> None:
        now = time.monotonic()
        if self._log_lines.take(clients.subscriber(client), now):
            log.info("%s", line)
        elif self._flood_notices.take(now):
            log.warning("too many refusals to log them all, the first left out from %s", client)
