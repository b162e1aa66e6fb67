"""The rules that hold on every route, and the order in which they are checked."""

import gzip
import json
import uuid

import pytest

from dshm_e2e import Chat, Client

pytestmark = pytest.mark.contract

KIB = 1024


def test_checks_come_in_order_and_bad_urls_are_refused(client: Client, chat: Chat) -> None:
    """A browser's header, then the URL, then the token, then the route."""
    anonymous = {"Authorization": None}
    for browser in ({"Origin": "https://example.invalid"}, {"Sec-Fetch-Site": "none"}):
        assert client.get("capabilities", browser).gist == "403 forbidden"
        assert client.get("/elsewhere", anonymous | browser).gist == "403 forbidden"
        assert client.post("pairings", {}, headers=anonymous | browser).gist == "403 forbidden"

    outcomes = f"/v1/sessions/{chat.id}/prompt-outcomes?requestId={uuid.uuid4()}&since="
    for target in (
        "/",
        "/v2/capabilities",
        "/v1//capabilities",
        "/v1/capabilities/",
        "/v1/./capabilities",
        "/v1/sessions/../capabilities",
        "/v1/sessions/%2e%2e",
        "/v1/sessions/a%2Fb",
        "/v1/sessions/a%5Cb",
        "/v1/sessions/a%00b",
        "/v1/sessions/a%0Ab",
        "/v1/sessions/%ff",
        "/v1/sessions/" + "%C3%A9" * 128 + "x",
        "/v1/capabilities?verbose=1",
        "/v1/sessions?limit=1&limit=1",
        "/v1/notification-events?since=1",
        "/v1/sessions?cursor=".ljust(2049, "x"),
        outcomes.ljust(7201, "x"),
    ):
        assert client.get(target, anonymous).gist == "400 invalid_request", target
    for longest in (
        "/v1/sessions/" + "%C3%A9" * 128,
        "/v1/sessions?cursor=".ljust(2048, "x"),
        outcomes.ljust(7200, "x"),
    ):
        assert client.get(longest, anonymous).gist == "401 unauthorized", longest

    for credentials in (None, "Bearer", f"Basic {client.token}", f"Bearer {'A' * 43}", f"Bearer {client.token}A"):
        for target in ("capabilities", "no-such-route"):
            assert client.get(target, {"Authorization": credentials}).gist == "401 unauthorized"

    for retired in ("notification-settings", "notification-events", "notification-events/stream"):
        assert client.get(retired).gist == "404 not_found"
    for method, target in (("GET", "no-such-route"), ("PUT", "capabilities"), ("DELETE", f"sessions/{chat.id}")):
        assert client.start(method, target).reply().gist == "404 not_found"


def test_a_json_request_is_one_small_strict_object(client: Client, chat: Chat) -> None:
    target = f"sessions/{chat.id}/title"
    request_id = str(uuid.uuid4())
    good = json.dumps({"requestId": request_id, "title": "Strict"}).encode()

    for mime in (None, "text/plain", "application/json; charset=utf-16", "application/jsonp"):
        assert client.post(target, body=good, headers={"Content-Type": mime}).gist == "415 unsupported_media_type"
    zipped = client.post(target, body=gzip.compress(good), headers={"Content-Encoding": "gzip"})
    assert zipped.gist == "415 unsupported_media_type"
    assert client.post(target, body=good.ljust(64 * KIB + 1)).gist == "413 payload_too_large"
    for body in (
        b"",
        b"null",
        b"[%s]" % good,
        good[:-1],
        good + good,
        good.replace(b"Strict", b"\xff"),
        good.replace(b"Strict", b"\xed\xa0\x80"),
        good.replace(b'"Strict"', b"1"),
        good.replace(b"}", b', "colour": "red"}'),
        good.decode().encode("utf-16"),
    ):
        assert client.post(target, body=body).gist == "400 invalid_request", body
    assert client.get(f"commands/{request_id}").gist == "404 not_found"

    largest = client.post(
        target, body=good.ljust(64 * KIB), headers={"Content-Type": "application/json; charset=utf-8"}
    )
    assert client.settled(largest)["status"] == "accepted"


def test_only_larger_replies_are_gzipped_and_only_on_request(client: Client, chat: Chat) -> None:
    chat.send_from_desktop("Write at length").finish("Длинный ответ. " * 200)
    snapshot = f"sessions/{chat.id}"
    plain = client.get(snapshot)

    for accepted, coding in {
        None: None,
        "gzip": "gzip",
        "br, gzip;q=0.1": "gzip",
        "gzip;q=0": None,
        "gzip; q=0.000, br": None,
        "deflate": None,
    }.items():
        reply = client.get(snapshot, {"Accept-Encoding": accepted})
        assert reply.headers["Content-Encoding"] == coding, accepted
        assert reply.json["messages"] == plain.json["messages"]

    small = client.get("capabilities", {"Accept-Encoding": "gzip"})
    assert len(small.content) < KIB
    assert small.headers["Content-Encoding"] is None
