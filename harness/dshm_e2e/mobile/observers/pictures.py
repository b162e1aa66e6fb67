"""Small copies of the images that DSH did not keep byte for byte, and of the uploads that they came from."""

import base64
import hashlib
from collections.abc import Iterator
from dataclasses import field

from dshm_e2e.core import Event, Given, History, Observer
from dshm_e2e.mobile.dsh.probe import Probe
from dshm_e2e.mobile.exchanges import Exchange, Requests
from dshm_e2e.mobile.watches import watches
from dshm_e2e.phone import pictures


class Thumbnail(Event):
    sha256: str
    """Of the whole image."""
    base32: str = field(repr=False)
    """No part of this alphabet's text can be taken for a secret, and masked."""

    @property
    def data(self) -> bytes:
        return base64.b32decode(self.base32)


class PictureObserver(Observer):
    probe: Given[Probe]
    requests: Given[Requests]

    order, slow = 50, True

    def events(self, seen: History) -> Iterator[Event]:
        uploads = [e for e in seen.of(Exchange) if e.is_upload and e.status == 201 and e.sent_type.startswith("image/")]
        uploaded = {f"sha256:{upload.sent_sha256}" for upload in uploads}
        images = [
            self.probe.attachment(watch.send.chat_id, part)
            for watch in watches(seen)
            for part in (watch.prompt.attachments if watch.prompt else ())
            if part["type"] == "image" and part["attachment"]["attachmentId"] not in uploaded
        ]
        for image in (*images, *map(self.requests.body, uploads)) if images else ():
            small = base64.b32encode(pictures.thumbnail(image, as_shown=True)).decode()
            yield Thumbnail(seen.taken, hashlib.sha256(image).hexdigest(), small)
