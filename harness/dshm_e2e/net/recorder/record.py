"""The addon that writes down each exchange while its bodies stream through."""

import hashlib
import json
import time
from collections.abc import Callable
from typing import Any

from mitmproxy import http
from mitmproxy.net import encoding

# Snapshots and chat lists are larger, and no promise reads them.
KEPT_JSON_BYTES = 128 * 1024


class Passage:
    """One exchange, as far as it has got."""

    def __init__(self, flow: http.HTTPFlow) -> None:
        self.flow = flow
        self.started = time.time()
        self.ended: float | None = None
        self.delivered = False
        self.sent = bytearray()
        self.sent_sha256 = ""
        self.received = bytearray()

    def as_json(self, number: int) -> dict[str, Any]:
        request, response = self.flow.request, self.flow.response
        return {
            "number": number,
            "time": self.started,
            "ended": self.ended,
            "delivered": self.delivered,
            "server_name": self.flow.client_conn.sni or "",
            "token": request.headers.get("Authorization", "").removeprefix("Bearer "),
            "method": request.method,
            "target": request.path,
            "sent_type": request.headers.get("Content-Type", ""),
            "sent_bytes": len(self.sent),
            "sent_sha256": self.sent_sha256,
            "request": _json_body(request, self.sent),
            "status": response.status_code if response else None,
            "reply": _json_body(response, self.received) if response else {},
        }


def _json_body(message: http.Message, body: bytearray) -> dict[str, Any]:
    """Empty for anything but a whole JSON object."""
    if not message.headers.get("Content-Type", "").startswith("application/json") or len(body) > KEPT_JSON_BYTES:
        return {}
    try:
        parsed = json.loads(encoding.decode(bytes(body), message.headers.get("Content-Encoding", "identity")))
    except ValueError:
        return {}
    return parsed if isinstance(parsed, dict) else {}


def _copy_into(copy: bytearray) -> Callable[[bytes], bytes]:
    def tap(chunk: bytes) -> bytes:
        copy.extend(chunk)
        return chunk

    return tap


class Record:
    def __init__(self) -> None:
        self.passages: list[Passage] = []

    def requestheaders(self, flow: http.HTTPFlow) -> None:
        passage = flow.metadata["passage"] = Passage(flow)
        self.passages.append(passage)
        flow.request.stream = _copy_into(passage.sent)

    def request(self, flow: http.HTTPFlow) -> None:
        passage = flow.metadata["passage"]
        passage.sent_sha256 = hashlib.sha256(passage.sent).hexdigest()

    def responseheaders(self, flow: http.HTTPFlow) -> None:
        assert flow.response
        flow.response.stream = _copy_into(flow.metadata["passage"].received)

    def response(self, flow: http.HTTPFlow) -> None:
        assert flow.response
        flow.metadata["passage"].received.extend(flow.response.raw_content or b"")


class Finish:
    """Comes after the faults, so that it sees what they did."""

    def response(self, flow: http.HTTPFlow) -> None:
        assert flow.response
        passage = flow.metadata["passage"]
        passage.ended = time.time()
        passage.delivered = not flow.error and (bool(flow.response.stream) or flow.client_conn.connected)

    def error(self, flow: http.HTTPFlow) -> None:
        # mitmproxy would answer with a 502 page of its own, which no real network does.
        if flow.killable:
            flow.kill()
        if passage := flow.metadata.get("passage"):
            passage.ended = time.time()
