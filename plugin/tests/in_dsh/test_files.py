import hashlib
import io
import random
from pathlib import Path
from urllib.parse import quote

from live_plugin import error_of, png
from PIL import Image

from dshm_e2e.core.waiting import until


def peak_kib(host):
    return int(Path(f"/proc/{host.process().pid}/status").read_text().split("VmHWM:")[1].split()[0])


def staged_files(host):
    return list(host.directory.glob("dshm-uploads-*/*"))


def test_a_file_of_the_largest_size_goes_to_dsh_and_back_without_passing_through_memory(host, phone, chat):
    content, name = random.Random(1).randbytes(20 * 2**20), 'отчёт "1"; x.bin'

    before = peak_kib(host)

    upload = phone.upload(chat, content, name=quote(name)).json()
    phone.outcome(chat, phone.send(chat, "", uploadIds=[upload["uploadId"]]), "completed")
    (attachment,) = phone.snapshot(chat)["messages"][0]["attachments"]
    download = phone.get(f"/sessions/{chat}/files/{attachment['id']}")

    assert upload["attachment"].items() >= {"name": name, "size": len(content), "kind": "file"}.items()
    assert attachment["id"] == f"sha256:{hashlib.sha256(content).hexdigest()}"
    assert download.content == content
    assert download.headers["Content-Disposition"].endswith(f"''{quote(attachment['name'], safe='')}")
    assert peak_kib(host) - before < 10 * 1024
    until("the staged files to go", lambda: not staged_files(host))


def test_an_image_is_served_only_as_an_image_of_its_own_chat(host, phone, chat):
    upload_id = phone.upload(chat, png(), "image/png").json()["uploadId"]
    phone.outcome(chat, phone.send(chat, "Look", uploadIds=[upload_id]), "completed")
    (attachment,) = phone.snapshot(chat)["messages"][0]["attachments"]

    download = phone.get(f"/sessions/{chat}/attachments/{attachment['id']}")

    assert download.headers["Content-Type"] == "image/png"
    assert Image.open(io.BytesIO(download.content)).getpixel((0, 0)) == (255, 0, 0)
    assert error_of(phone.get(f"/sessions/{chat}/files/{attachment['id']}")) == (404, "not_found")
    assert error_of(phone.get(f"/sessions/{host.chat()}/attachments/{attachment['id']}")) == (404, "not_found")
    assert error_of(phone.post(f"/sessions/{chat}/messages", text="", uploadIds=[upload_id])) == (404, "not_found")


def test_an_upload_belongs_to_its_device_and_chat(host, phone, chat):
    upload_id = phone.upload(chat, b"x").json()["uploadId"]

    for sender, target in (host.phone(), chat), (phone, host.chat()):
        assert sender.post(f"/sessions/{target}/messages", text="", uploadIds=[upload_id]).status_code == 404
        assert sender.request("DELETE", f"/sessions/{target}/uploads/{upload_id}").status_code == 404
    assert phone.request("DELETE", f"/sessions/{chat}/uploads/{upload_id}").status_code == 204
    until("the staged file to go", lambda: not staged_files(host))


def test_bad_uploads_are_refused_and_leave_nothing(host, phone, chat):
    assert error_of(phone.upload(chat, png()[:40], "image/png")) == (400, "invalid_request")
    assert error_of(phone.upload(chat, png(), "image/jpeg")) == (400, "invalid_request")
    assert error_of(phone.upload(chat, b"")) == (400, "invalid_request")
    assert error_of(phone.upload(chat, iter([b"chunked"]))) == (400, "invalid_request")
    assert error_of(phone.upload(chat, b"x", name="..%2Fx")) == (400, "invalid_request")
    assert error_of(phone.upload(chat, b"x", name="%FF")) == (400, "invalid_request")
    assert error_of(phone.upload(chat, b"x", "text/plain; charset=utf-8")) == (415, "unsupported_media_type")
    assert error_of(phone.upload(chat, bytes(20 * 2**20 + 1))) == (413, "payload_too_large")
    until("no staged file", lambda: not staged_files(host))


def test_staged_files_go_on_revocation_on_expiry_and_at_shutdown(host, chat):
    with host.preloading("from dshm_plugin.files import staging; staging.SWEEP_INTERVAL_S = 0.05"):
        host.restart_plugin()
        revoked, other = host.phone(), host.phone()
        revoked.upload(chat, b"revoked")
        other.upload(chat, b"other")
        assert host.cli("revoke", "--device", revoked.device_id).returncode == 0
        until("one file to go", lambda: len(staged_files(host)) == 1)
        assert [(path.read_bytes(), path.stat().st_mode & 0o777) for path in staged_files(host)] == [(b"other", 0o600)]
    assert staged_files(host) == []

    with host.preloading("from dshm_plugin.files import staging as s; s.SWEEP_INTERVAL_S, s.LIFETIME_MS = 0.05, 0"):
        host.restart_plugin()
        upload_id = other.upload(chat, b"expired").json()["uploadId"]
        assert error_of(other.post(f"/sessions/{chat}/messages", text="", uploadIds=[upload_id])) == (404, "not_found")
        until("the expired file to go", lambda: not staged_files(host))


def test_files_of_a_prompt_that_no_step_read_can_still_be_fetched(host, phone, chat):
    uploads = phone.upload(chat, b"Notes"), phone.upload(chat, png(), "image/png")
    host.probe.trap("step", after=False).fail("internal")
    phone.outcome(chat, phone.send(chat, "Look", uploadIds=[each.json()["uploadId"] for each in uploads]), "failed")

    (message,) = phone.snapshot(chat)["messages"]
    ids = {each["kind"]: each["id"] for each in message["attachments"]}
    assert phone.get(f"/sessions/{chat}/files/{ids['file']}").content == b"Notes"
    assert phone.get(f"/sessions/{chat}/attachments/{ids['image']}").headers["Content-Type"] == "image/png"
