import gzip
import json
from email.message import Message

import pytest

from dshm_e2e.core import Failed
from dshm_e2e.mobile.api.replies import JSON, Reply

ID = "7d444840-9dc0-41d1-b245-5ffdce74fad2"
RECEIPT = {"requestId": ID, "status": "accepted", "updatedAt": 1}
WORKSPACE = {"id": "w", "name": "Work", "canExecute": True}
SEND = "POST /v1/sessions/s/messages"


def reply(route, status, body, headers=None):
    raw = body if isinstance(body, bytes) else json.dumps(body).encode()
    message = Message()
    for name, value in {**JSON, "Content-Length": str(len(raw)), **(headers or {})}.items():
        message[name] = value
    return Reply(*route.split(), status, message, raw)


def refusal(code, retryable=False):
    return {"error": {"code": code, "message": "No", "retryable": retryable}}


@pytest.mark.parametrize(
    ("good", "gist"),
    [
        (reply(SEND, 200, RECEIPT | {"new": None}), "200 accepted"),
        (reply("POST /v1/sessions", 201, RECEIPT), "201 accepted"),
        (
            reply(SEND, 200, gzip.compress(json.dumps(RECEIPT).encode(), mtime=0), {"Content-Encoding": "gzip"}),
            "200 accepted",
        ),
        (reply(SEND, 409, RECEIPT | refusal("conflict") | {"status": "rejected"}), "409 rejected conflict"),
        (reply(SEND, 429, refusal("rate_limited", True), {"Retry-After": "60"}), "429 rate_limited"),
    ],
)
def test_a_lawful_reply_passes(good, gist):
    good.check()
    assert good.gist == gist


@pytest.mark.parametrize(
    ("bad", "why"),
    [
        (reply(SEND, 307, b""), "redirect"),
        (reply(SEND, 502, b"<h1>Bad gateway</h1>", {"Content-Type": "text/html"}), "Content-Type is 'text/html'"),
        (reply(SEND, 200, b"{"), "cannot be read"),
        (reply(SEND, 200, RECEIPT, {"Cache-Control": "max-age=1"}), "Cache-Control"),
        (reply(SEND, 200, RECEIPT | {"updatedAt": 1.0}), "updatedAt"),
        (reply(SEND, 200, RECEIPT | {"result": None}), "result"),
        (reply(SEND, 200, RECEIPT | {"requestId": ID.upper()}), "requestId"),
        (reply(SEND, 200, RECEIPT | {"padding": "x" * 2**16}), "65536 are allowed"),
        (reply(SEND, 200, RECEIPT | {"status": "pending"}), "pending does not go with"),
        (reply(f"GET /v1/commands/{ID}", 200, RECEIPT | {"status": "rejected"}), "error code None"),
        (reply(SEND, 400, refusal("not_found")), "not_found does not go with"),
        (reply(SEND, 503, refusal("recovery_hold", True)), "retryable"),
        (reply(SEND, 401, refusal("unauthorized")), "WWW-Authenticate"),
        (reply("GET /v1/workspaces", 200, {"items": [WORKSPACE, WORKSPACE]}), "same id"),
        (reply("GET /v1/sessions", 200, {"items": []}), "nextCursor"),
    ],
)
def test_what_the_app_would_refuse_fails_with_the_reason(bad, why):
    with pytest.raises(Failed, match=why):
        bad.check()
