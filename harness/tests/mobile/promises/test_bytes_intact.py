import base64
import io

from histories import broken, ended, findings, history, poll, running, send
from PIL import Image

from dshm_e2e.mobile.exchanges import Exchange
from dshm_e2e.mobile.observers.pictures import Thumbnail
from dshm_e2e.mobile.promises.bytes_intact import bytes_intact
from dshm_e2e.phone import pictures

BROKEN = ["Bytes intact"]


def with_upload(*stored, upload_id="u", more=()):
    parts = [{"type": "image", "attachment": {"attachmentId": f"sha256:{sha256}"}} for sha256 in stored]
    upload = Exchange(1, "POST", "/v1/sessions/chat/uploads", 2, 201, True, reply={"uploadId": "u"}, sent_sha256="aa")
    exchanges = [upload, send(uploadIds=[upload_id]), poll("completed")]
    return history(*more, journal=[*running(*parts), ended()], exchanges=exchanges)


def test_a_task_without_uploads_gives_nothing_to_check():
    assert findings(bytes_intact, history()) == []


def test_uploads_must_arrive_with_their_hash():
    assert findings(bytes_intact, with_upload("aa")) == ["kept"]
    assert broken(with_upload("bb")) == BROKEN
    assert broken(with_upload()) == BROKEN
    assert broken(with_upload("aa", upload_id="never uploaded")) == BROKEN


def test_a_reencoded_image_is_judged_by_its_pixels():
    def thumbnail(sha256, image, format):
        image.convert("RGB").save(file := io.BytesIO(), format)
        return Thumbnail(90, sha256, base64.b32encode(pictures.thumbnail(file.getvalue())).decode())

    image = Image.linear_gradient("L")
    original = thumbnail("aa", image, "PNG")
    assert broken(with_upload("bb", more=[original, thumbnail("bb", image, "JPEG")])) == []
    assert broken(with_upload("bb", more=[original, thumbnail("bb", image.rotate(180), "JPEG")])) == BROKEN
