"""Places in the chat list, which only the device that got them can use, with the same filter and not for long."""

import base64
import hmac
import json
from contextlib import suppress

from dshm_plugin.clock import MINUTE_MS
from dshm_plugin.errors import ApiError
from dshm_plugin.wire.text import encode

LIFETIME_MS = 5 * MINUTE_MS

type Position = tuple[int, str]


class Cursors:
    def __init__(self, secret: str, device_id: str, workspace_id: str | None) -> None:
        self._key = encode([secret, device_id, workspace_id])

    def issue(self, position: Position, now_ms: int) -> str:
        content = base64.urlsafe_b64encode(encode([*position, now_ms + LIFETIME_MS])).decode().rstrip("=")
        return f"{content}.{self._sign(content)}"

    def position(self, cursor: str, now_ms: int) -> Position:
        content, _, signature = cursor.partition(".")
        with suppress(ValueError):
            if hmac.compare_digest(signature.encode(), self._sign(content).encode()):
                rank, session_id, expires_at = json.loads(base64.urlsafe_b64decode(content + "=="))
                if now_ms < expires_at:
                    return rank, session_id
        raise ApiError("invalid_request", "The cursor is unknown or expired; start again from the first page.")

    def _sign(self, content: str) -> str:
        return hmac.digest(self._key, content.encode(), "sha256")[:16].hex()
