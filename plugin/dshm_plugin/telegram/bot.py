"""The Bot API, with every way in which a call can go wrong sorted by what to do about it."""

import asyncio
import logging
import ssl
from collections.abc import Awaitable, Sequence
from dataclasses import dataclass
from datetime import timedelta

import telegram
from telegram import error as errors
from telegram.request import HTTPXRequest

from dshm_plugin.config import Telegram
from dshm_plugin.errors import OwnerError
from dshm_plugin.telegram.outbox import Topic
from dshm_plugin.wire.text import one_line

TIMEOUT_S = 20
LONG_POLL_S = 25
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


@dataclass(frozen=True)
class Outgoing:
    """A button is its caption and its data. `replaces` is the id of a message to edit."""

    topic: Topic
    text: str
    is_html: bool = False
    buttons: Sequence[Sequence[tuple[str, str]]] = ()
    replaces: int | None = None


class Bot:
    def __init__(self, settings: Telegram) -> None:
        self._token = settings.bot_token
        options = {"verify": _authorities(settings), "trust_env": False}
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

    async def updates(self, offset: int | None) -> Sequence[telegram.Update]:
        request = self.api.get_updates(offset, timeout=LONG_POLL_S, allowed_updates=["message", "callback_query"])
        return await self.call(request, LONG_POLL_S + TIMEOUT_S)

    async def aclose(self) -> None:
        await self._request.shutdown()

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


def _authorities(settings: Telegram) -> ssl.SSLContext | bool:
    if settings.ca_path is None:
        return True
    try:
        return ssl.create_default_context(cafile=settings.ca_path)
    except OSError:
        raise OwnerError("invalid_certificate", f"{settings.ca_path} is missing or holds no PEM certificate.") from None
