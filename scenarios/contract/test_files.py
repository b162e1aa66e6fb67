"""Uploads and downloads."""

import io
import random
import time
from urllib.parse import quote, unquote

import pytest
from PIL import Image

from dshm_e2e import Chat, Client, Computer, Host

pytestmark = pytest.mark.contract

LARGEST = 20 * 2**20


def picture() -> bytes:
    file = io.BytesIO()
    Image.new("RGB", (16, 8), "teal").save(file, "PNG")
    return file.getvalue()


def test_an_image_and_the_largest_file_go_to_dsh_and_come_back(client: Client, computer: Computer, chat: Chat) -> None:
    other_chat, name = computer.create_chat(), "Отчёт 1; 100%.bin"
    image, file = picture(), random.Random(1).randbytes(LARGEST)
    uploads = [
        client.upload(chat, image, "image/png").expect(201),
        client.upload(chat, file, "application/octet-stream", name).expect(201),
    ]
    assert [[upload["attachment"][key] for key in ("name", "size", "mime", "kind")] for upload in uploads] == [
        ["upload", len(image), "image/png", "image"],
        [name, LARGEST, "application/octet-stream", "file"],
    ]
    assert 9 < (uploads[1]["expiresAt"] - time.time() * 1000) / 60_000 <= 10
    upload_ids = [upload["uploadId"] for upload in uploads]
    assert client.command(f"sessions/{other_chat.id}/messages", text="", uploadIds=upload_ids).gist == "404 not_found"

    task, request_id = client.send(chat, "See these", uploadIds=upload_ids)
    task.finish("Seen")
    stored = task.attachments()
    assert (stored[1].name, stored[1].data == file) == (name, True)
    messages = f"sessions/{chat.id}/messages"
    assert client.command(messages, requestId=request_id, text=task.text, uploadIds=upload_ids).gist == "200 accepted"
    for used in upload_ids:
        assert client.command(messages, text="Again", uploadIds=[used]).gist == "404 not_found"
        assert client.delete(f"sessions/{chat.id}/uploads/{used}").gist == "404 not_found"

    sent = next(message for message in client.snapshot(chat)["messages"] if message.get("requestId") == request_id)
    image_id, file_id = (quote(attachment["id"], safe="") for attachment in sent["attachments"])
    shown = client.get(f"sessions/{chat.id}/attachments/{image_id}", {"Accept-Encoding": "gzip"})
    assert (shown.status, shown.raw) == (200, stored[0].data)
    assert (shown.headers["Content-Type"], shown.headers["Content-Disposition"]) == (stored[0].media_type, "inline")
    saved = client.get(f"sessions/{chat.id}/files/{file_id}", {"Accept-Encoding": "gzip"})
    assert (saved.status, saved.headers["Content-Type"], saved.raw == file) == (200, "application/octet-stream", True)
    start, _, encoded = saved.headers["Content-Disposition"].partition("UTF-8''")
    assert (start, unquote(encoded)) == ('attachment; filename="download"; filename*=', name)
    assert not set(encoded) & set(' ";')

    for wrong in (
        f"{chat.id}/files/{image_id}",
        f"{chat.id}/attachments/{file_id}",
        f"{other_chat.id}/attachments/{image_id}",
        f"{other_chat.id}/files/{file_id}",
    ):
        assert client.get(f"sessions/{wrong}").gist == "404 not_found", wrong

    unread = [client.start("GET", f"sessions/{chat.id}/files/{file_id}") for _ in range(3)]
    assert sorted(call.status() for call in unread) == [200, 200, 429]


def test_a_bad_upload_is_refused_and_a_withdrawn_one_is_gone(host: Host, chat: Chat) -> None:
    """Two devices share the attempts, since one may make twelve a minute."""
    first, second = host.pair(), host.pair()
    uploads = f"sessions/{chat.id}/uploads"
    plain = {"Content-Type": "text/plain"}
    for headers, refusal in (
        ({"Content-Type": None}, "415 unsupported_media_type"),
        ({"Content-Type": "image/heic"}, "415 unsupported_media_type"),
        ({"Content-Type": "text/plain; charset=utf-8"}, "415 unsupported_media_type"),
        ({"Content-Encoding": "gzip"}, "415 unsupported_media_type"),
        ({"Content-Length": None}, "400 invalid_request"),
        ({"Content-Length": 0}, "400 invalid_request"),
        ({"Content-Length": LARGEST + 1}, "413 payload_too_large"),
    ):
        assert first.post(uploads, headers=plain | {"Content-Length": 4} | headers).gist == refusal, headers
    for corrupt in (b"not a picture", picture()[:40]):
        assert first.upload(chat, corrupt, "image/png").gist == "400 invalid_request"
    for name in ("..%2Fup", "a%5Cb", "a%0Ab", "%ff", "%C3%A9" * 128 + "x"):
        assert (
            second.post(uploads, body=b"text", headers=plain | {"X-File-Name": name}).gist == "400 invalid_request"
        ), name

    kept, withdrawn = (second.upload(chat, b"%PDF", "application/pdf").expect(201)["uploadId"] for _ in range(2))
    assert [second.delete(f"{uploads}/{withdrawn}").status for _ in range(2)] == [204, 404]
    messages = f"sessions/{chat.id}/messages"
    assert second.command(messages, text="", uploadIds=[kept, withdrawn]).gist == "404 not_found"
    second.run(messages, text="", uploadIds=[kept])


def test_a_device_uploads_two_at_once_and_the_host_four(host: Host, chat: Chat) -> None:
    """A finished upload frees its place, and so does an abandoned one."""
    first, second, third = host.pair(), host.pair(), host.pair()
    finished, _ = first.hold_uploads(chat, 4)
    abandoned, _ = second.hold_uploads(chat, 4)
    assert third.upload(chat, b"five").gist == "429 rate_limited"

    abandoned.send(b"ha")
    abandoned.close()
    second.eventually("201", lambda: second.upload(chat, b"next"))
    finished.send(b"done")
    finished.reply().expect(201)
    for upload in third.hold_uploads(chat, 4):
        upload.send(b"free")
        upload.reply().expect(201)
