"""Requests that are too large, too deep, cut off or never finished harm nobody but their sender."""

import json
import time
import uuid

import pytest

from dshm_e2e import Call, Chat, Client, Host, NoReply

pytestmark = pytest.mark.contract

KIB, MIB = 2**10, 2**20
FLOOD_MIB = 64
MEMORY_ALLOWED_MIB = 48


def flood(call: Call, piece: bytes) -> None:
    """Goes on after a refusal, for as long as the plugin takes the bytes."""
    for _ in range(FLOOD_MIB * MIB // len(piece)):
        if not call.send(piece):
            return


def refuses(call: Call) -> bool:
    """For what is not even HTTP, where a closed connection is refusal enough."""
    try:
        return 400 <= call.status() < 500
    except NoReply:
        return True


def test_oversized_and_deep_requests_are_refused_in_bounded_memory(host: Host, client: Client, chat: Chat) -> None:
    messages, uploads = f"sessions/{chat.id}/messages", f"sessions/{chat.id}/uploads"
    stream = client.stream(chat)
    client.send(chat, "Warm up")[0].finish("Warm")
    memory = host.peak_memory_mib()
    anonymous, chunked = {"Authorization": None}, {"Content-Length": None, "Transfer-Encoding": "chunked"}
    text, chunk = {"Content-Type": "text/plain"}, b"%x\r\n%s\r\n" % (MIB, b" " * MIB)

    for target, headers in (("pairings", anonymous), (messages, {}), (uploads, text)):
        announced = client.start("POST", target, headers=headers | {"Content-Length": 2**40})
        assert announced.status() == 413, "The refusal must not wait for the body"
        flood(announced, b" " * MIB)
    for target, headers, status in (("pairings", anonymous, 413), (messages, {}, 413), (uploads, text, 400)):
        endless = client.start("POST", target, body=chunk, headers=headers | chunked)
        assert endless.status() == status
        flood(endless, chunk)

    for start, piece in (
        (b"GET /v1/", b"x" * MIB),
        (b"GET /v1/capabilities HTTP/1.1\r\nX-Long: ", b"x" * MIB),
        (b"GET /v1/capabilities HTTP/1.1\r\n", b"X-Many: %s\r\n" % (b"x" * KIB) * KIB),
        (b"\0\xff not HTTP\r\n\r\n", b"\0" * MIB),
    ):
        call = client.open("GET", "capabilities")
        call.send(start)
        flood(call, piece)
        assert refuses(call), start

    for deep in (b"[" * 60_000, b"[" * 30_000 + b"]" * 30_000, b'{"a":' * 10_000 + b"1" + b"}" * 10_000, b"9" * 60_000):
        assert client.post("pairings", body=deep, headers=anonymous).gist == "400 invalid_request"
        body = b'{"requestId": "%s", "callId": "call", "answer": %s}' % (str(uuid.uuid4()).encode(), deep)
        assert client.post(f"sessions/{chat.id}/answers", body=body).gist == "400 invalid_request"

    assert host.peak_memory_mib() - memory < MEMORY_ALLOWED_MIB
    client.send(chat, "Still there?")[0].finish("Yes")
    stream.expect("the answer", lambda snapshot: snapshot["messages"][-1]["text"] == "Yes")


def test_stalled_and_truncated_requests_do_nothing_and_delay_nobody(host: Host, chat: Chat) -> None:
    """The truncated prompt is whole JSON: only its `Content-Length` says that more was to come."""
    rude, polite = host.pair(), host.pair()
    messages, cut = f"sessions/{chat.id}/messages", chat.new_task("Cut off")
    request_id = str(uuid.uuid4())
    body = json.dumps({"requestId": request_id, "text": cut.text}).encode()
    memory = host.peak_memory_mib()

    silent = [rude.open("GET", "capabilities") for _ in range(100)]
    for call in silent[:50]:
        call.send(b"GET /v1/capabilities HTTP/1.1\r\nHost")
    bodies = [rude.start("POST", messages, body=body, headers={"Content-Length": len(body) + 1}) for _ in range(20)]
    uploads = rude.hold_uploads(chat, 20 * MIB)

    upload_id = polite.upload(chat, b"file").expect(201)["uploadId"]
    polite.send(chat, "Meanwhile", uploadIds=[upload_id])[0].finish("Served")
    assert host.peak_memory_mib() - memory < MEMORY_ALLOWED_MIB

    for call in (*bodies, *uploads):
        call.hang_up()
        assert refuses(call)
    polite.send(chat, "Afterwards")[0].finish("Served")
    assert rude.get(f"commands/{request_id}").gist == "404 not_found"
    assert cut.state == "absent"


@pytest.mark.slow
def test_stalled_connections_are_dropped_and_a_quiet_stream_is_not(client: Client, chat: Chat) -> None:
    """A connection may idle for 60 s, headers may take 65 s and a whole request 120 s."""
    stream, began = client.stream(chat), time.monotonic()
    idle = client.start("GET", "capabilities").keep_alive()
    mute, head = client.open("GET", "capabilities"), client.open("GET", "capabilities")
    head.send(b"GET /v1/capabilities HTTP/1.1\r\nX-Slow: ")
    body = client.start("POST", f"sessions/{chat.id}/messages", body=b"{", headers={"Content-Length": KIB})
    upload = client.start_upload(chat, KIB)
    limits_s = {idle: 60, mute: 65, head: 65, body: 120, upload: 120}

    while time.monotonic() - began < 135:
        stream.expect_heartbeat()
        elapsed_s = time.monotonic() - began
        for call, limit_s in limits_s.items():
            if call.is_over:
                assert elapsed_s > limit_s - 10, f"{call} was dropped after {elapsed_s:.0f} s"
            elif call in (head, body, upload):
                call.send(b" ")
            assert call.is_over or elapsed_s < limit_s + 10, f"{call} is still open after {elapsed_s:.0f} s"
    assert 8 <= stream.heartbeats <= 10


@pytest.mark.slow
def test_a_reader_that_stops_reading_loses_its_stream(host: Host, chat: Chat) -> None:
    """Each change is a snapshot of 1.5 MiB, which soon fills the sockets' buffers."""
    stuck, reading = host.pair(), host.pair()
    task = chat.send_from_desktop("Write at length")
    task.script.say("x" * 1500 * KIB)
    unread, stream = [stuck.stream(chat) for _ in range(3)], reading.stream(chat)
    for number in range(20):
        task.script.say(f" {number}.")
        stream.expect("the new text", lambda s, end=f" {number}.": s["messages"][-1]["text"].endswith(end))

    # Reading one that has not yet been dropped would save it, and asking for a fourth would end it for another reason.
    reading.outlast(chat, 10)
    for dropped in unread:
        dropped.expect_end()
    for _ in unread:
        stuck.stream(chat).expect("the first snapshot")
