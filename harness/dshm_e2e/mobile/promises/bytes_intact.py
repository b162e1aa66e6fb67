"""DSH gets what the phone uploaded."""

from collections.abc import Iterator

from dshm_e2e.core import Case, History, breached, kept, promise
from dshm_e2e.mobile.exchanges import Exchange
from dshm_e2e.mobile.observers.pictures import Thumbnail
from dshm_e2e.mobile.watches import watches
from dshm_e2e.phone import pictures


@promise("Bytes intact")
def bytes_intact(history: History) -> Iterator[Case]:
    uploads = {exchange.reply.get("uploadId"): exchange for exchange in history.of(Exchange) if exchange.is_upload}
    for watch in watches(history):
        messages = [exchange for exchange in watch.commands if exchange.is_message]
        if not (prompt := watch.prompt):
            continue
        # A send whose uploads had expired is made again with new ones, so the last one counts.
        named = messages[-1].request.get("uploadIds", []) if messages else []
        sent = [uploads[upload_id] for upload_id in named if upload_id in uploads]
        stored = [part["attachment"]["attachmentId"].removeprefix("sha256:") for part in prompt.attachments]
        if len(sent) != len(stored):
            counts = f"{len(sent)} attachments and reached DSH with {len(stored)}"
            yield breached(f"{prompt.marker} was sent with {counts}", prompt, *sent)
            continue
        for upload in sent:
            what = f"the {upload.sent_bytes:,} bytes uploaded for {prompt.marker}"
            if any(_is_same(history, upload.sent_sha256, sha256) for sha256 in stored):
                yield kept(f"DSH holds {what}", upload, prompt)
            else:
                yield breached(f"DSH holds nothing like {what}", upload, prompt)


def _is_same(history: History, uploaded: str, stored: str) -> bool:
    """DSH may re-encode an image, and then only its pixels can be compared."""
    small = {thumbnail.sha256: thumbnail for thumbnail in history.of(Thumbnail)}
    comparable = uploaded in small and stored in small
    return uploaded == stored or (comparable and pictures.alike(small[uploaded].data, small[stored].data))
