"""The promise that DSH gets what the phone uploaded."""

from collections.abc import Iterator

from dshm_e2e.mobile.history.exchanges import Exchange
from dshm_e2e.mobile.history.history import History
from dshm_e2e.phone import pictures


def altered(history: History) -> Iterator[str]:
    uploads = {exchange.reply.get("uploadId"): exchange for exchange in history.exchanges if exchange.is_upload}
    for prompt in history.sent_prompts():
        # A send whose uploads had expired is made again with new ones, so the last one counts.
        messages = [exchange for exchange in history.exchanges if exchange.carries(prompt.marker)]
        sent = [uploads[id] for message in messages[-1:] for id in message.request.get("uploadIds", [])]
        stored = [part["attachment"]["attachmentId"].removeprefix("sha256:") for part in prompt.attachments]
        if len(sent) != len(stored):
            yield f"{prompt.marker} was sent with {len(sent)} attachments and reached DSH with {len(stored)}"
            continue
        for upload in sent:
            if not any(_is_same(history, upload, sha256) for sha256 in stored):
                yield f"DSH holds nothing like the {upload.sent_bytes:,} bytes uploaded for {prompt.marker}"


def _is_same(history: History, upload: Exchange, stored_sha256: str) -> bool:
    """DSH may re-encode an image, and then only its pixels can be compared."""
    ours, theirs = history.thumbnails.get(upload.sent_sha256), history.thumbnails.get(stored_sha256)
    return upload.sent_sha256 == stored_sha256 or bool(ours and theirs and pictures.alike(ours, theirs))
