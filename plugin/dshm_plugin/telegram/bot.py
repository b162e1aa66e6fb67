"""The Bot API, with every way in which a call can go wrong sorted by what to do about it."""

import asyncio
import json
import logging
import ssl
from collections.abc import Awaitable, Callable
from datetime import timedelta
from email.utils import mktime_tz, parsedate_tz
from typing import Any
from urllib.parse import urlencode, urlsplit
from urllib.request import getproxies, proxy_bypass

import httpx
import telegram
from telegram import error as errors
from telegram.request import HTTPXRequest

from dshm_plugin.clock import now_ms
from dshm_plugin.config import Telegram
from dshm_plugin.errors import OwnerError
from dshm_plugin.telegram.notes import Outgoing
from dshm_plugin.wire.text import one_line

TIMEOUT_S = 20
LONG_POLL_S = 25
BATCH = 100
KINDS = ("message", "edited_message", "callback_query")
REASON_CHARACTERS = 200
# Telegram's servers would fetch an address that the agent was talked into writing.
NO_PREVIEW = telegram.LinkPreviewOptions(is_disabled=True)

# The library logs replies that it cannot read, and a proxy's error page may quote the URL, which holds the token.
logging.getLogger("telegram").setLevel(logging.CRITICAL + 1)


class Failure(Exception):
    """Its text may quote a message, so it is shown to the owner and never logged."""


class Temporary(Failure):
    """The call may or may not have had its effect."""


class SecondPoller(Temporary):
    pass


class Throttled(Failure):
    def __init__(self, retry_after_ms: int) -> None:
        super().__init__(f"Telegram asked for a pause of {retry_after_ms // 1000} s.")
        self.retry_after_ms = retry_after_ms


class Permanent(Failure):
    pass


class BadMarkup(Permanent):
    pass


class BadToken(Permanent):
    pass


class Bot:
    """`username` and `clock_lead_ms`, by which Telegram's clock is ahead of ours, are known after `introduce`."""

    def __init__(self, settings: Telegram) -> None:
        self.username, self.clock_lead_ms = "", 0
        self._token = settings.bot_token
        self._their_time: str | None = None
        hooks: dict[str, list[Callable[..., Awaitable[None]]]] = {"response": [self._note_time]}
        options: dict[str, object] = {"verify": _authorities(settings), "trust_env": False, "event_hooks": hooks}
        try:
            options["proxy"] = _proxy(settings.api_url)
        except (ValueError, httpx.InvalidURL):
            # To go past the proxy would defy the owner, and to stop the plugin would keep the phones out.
            hooks["request"] = [_refuse_proxy]
        # `call` bounds the whole of each request.
        self._request = HTTPXRequest(read_timeout=None, write_timeout=None, connect_timeout=None, httpx_kwargs=options)
        self.api = telegram.Bot(
            self._token, f"{settings.api_url}/bot", request=self._request, get_updates_request=self._request
        )

    async def call[T](self, request: Awaitable[T], timeout_s: float = TIMEOUT_S) -> T:
        """Awaits a method of `api`, and raises only a `Failure`."""
        try:
            async with asyncio.timeout(timeout_s):
                return await request
        except TimeoutError:
            raise Temporary(f"Telegram did not answer in {timeout_s:g} s.") from None
        except errors.TelegramError as error:
            raise self._sorted(error) from None
        except (LookupError, TypeError, AttributeError, ValueError):
            raise Temporary("The reply was not the Bot API's.") from None

    async def send(self, message: Outgoing) -> None:
        group_id, thread_id = message.topic
        rows = [[telegram.InlineKeyboardButton(c, callback_data=data) for c, data in row] for row in message.buttons]
        keyboard = telegram.InlineKeyboardMarkup(rows) if rows else None
        if message.replaces:
            request = self.api.edit_message_text(
                message.text, group_id, message.replaces, reply_markup=keyboard, link_preview_options=NO_PREVIEW
            )
        else:
            request = self.api.send_message(
                group_id,
                message.text,
                parse_mode="HTML" if message.is_html else None,
                message_thread_id=thread_id or None,
                reply_markup=keyboard,
                link_preview_options=NO_PREVIEW,
            )
        if not await self.call(request):
            raise Temporary("The reply was not the Bot API's.")

    async def introduce(self) -> None:
        if self.username:
            return
        asked_at = now_ms()
        self.username = (await self.call(self.api.get_me())).username or ""
        if parsed := parsedate_tz(self._their_time):
            # The header is cut to seconds, and was written at some point of the call. Only what is sure counts.
            theirs = 1000 * mktime_tz(parsed)
            self.clock_lead_ms = min(max(0, theirs - now_ms()), theirs + 1000 - asked_at)

    async def updates(self, offset: int | None, *, wait: bool) -> dict[int, dict[str, Any]]:
        """By their ids, and as Telegram sent them."""
        query = {"timeout": LONG_POLL_S if wait else 0, "limit": BATCH, "allowed_updates": json.dumps(KINDS)}
        url = f"{self.api.base_url}/getUpdates?{urlencode(query if offset is None else query | {'offset': offset})}"

        async def fetch() -> dict[int, dict[str, Any]]:
            result: Any = await self._request.post(url)
            return {int(each["update_id"]): each for each in result}

        return await self.call(fetch(), LONG_POLL_S + TIMEOUT_S)

    async def aclose(self) -> None:
        await self._request.shutdown()

    async def _note_time(self, response: httpx.Response) -> None:
        self._their_time = response.headers.get("date")

    def _sorted(self, error: errors.TelegramError) -> Failure:
        reason = one_line(error.message.replace(self._token, "[token]"))[:REASON_CHARACTERS]
        match error:
            case _ if isinstance(error.__cause__, errors.TelegramError):
                # Whatever its status, a reply that is not JSON came from something on the way.
                return Temporary("The reply was not the Bot API's.")
            case errors.RetryAfter(retry_after=wait):
                return Throttled(round(1000 * (wait.total_seconds() if isinstance(wait, timedelta) else wait)))
            case errors.BadRequest() if "can't parse entities" in reason.lower():
                return BadMarkup(reason)
            case errors.InvalidToken():
                return BadToken(reason)
            case errors.BadRequest() | errors.Forbidden() | errors.ChatMigrated():
                return Permanent(reason)
            case errors.Conflict():
                return SecondPoller(reason)
        return Temporary(reason)


def _proxy(api_url: str) -> httpx.Proxy | None:
    """httpx would read the environment too, but fails over entries that are meant for other hosts and programs."""
    api, address = urlsplit(api_url), getproxies().get("https", "").strip()
    # Without TLS the server is on loopback, and a proxy would see the token.
    if not address or api.scheme != "https" or proxy_bypass(api.netloc):
        return None
    proxy = httpx.Proxy(address if "://" in address else f"http://{address}")
    if proxy.url.scheme not in ("http", "https") or not proxy.url.host:
        raise ValueError("not an HTTP proxy")
    return proxy


async def _refuse_proxy(_: httpx.Request) -> None:
    raise httpx.ProxyError("HTTPS_PROXY must look like http://host:port. Correct it, or name this host in NO_PROXY")


def _authorities(settings: Telegram) -> ssl.SSLContext | bool:
    if settings.ca_path is None:
        return True
    try:
        return ssl.create_default_context(cafile=settings.ca_path)
    except OSError:
        raise OwnerError("invalid_certificate", f"{settings.ca_path} is missing or holds no PEM certificate.") from None
