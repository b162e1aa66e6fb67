"""Uploads that wait for the message which will carry them."""

import asyncio
import logging
import sqlite3
import uuid
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from dshm_plugin.allowances import UPLOADS_EACH
from dshm_plugin.chats.directory import Chat, Directory
from dshm_plugin.clock import MINUTE_MS, now_ms
from dshm_plugin.devices import registry
from dshm_plugin.dsh.channel import DshError, Json
from dshm_plugin.dsh.client import Dsh
from dshm_plugin.errors import ApiError
from dshm_plugin.files import spool
from dshm_plugin.files.spool import Spool
from dshm_plugin.limits import Slots
from dshm_plugin.state.database import Database
from dshm_plugin.wire.responses import Attachment, Upload
from dshm_plugin.wire.text import MIB

IMAGE_TYPES = ("image/png", "image/jpeg", "image/webp", "image/gif")
MEDIA_TYPES = (*IMAGE_TYPES, "application/pdf", "text/plain", "application/octet-stream")
MAX_FILE_BYTES = 20 * MIB
MAX_MESSAGE_BYTES = 200 * MIB
LIFETIME_MS = 10 * MINUTE_MS
SWEEP_INTERVAL_S = 30

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Staged:
    attachment: Attachment
    owner: tuple[str, str, str]
    path: Path
    expires_at: int
    # Closing it erases the file and gives its room back.
    held: ExitStack = field(compare=False)

    @property
    def id(self) -> str:
        return self.attachment["id"]

    @property
    def is_image(self) -> bool:
        return self.attachment["kind"] == "image"

    def as_content(self) -> Json:
        part = {"type": self.attachment["kind"], "name": self.attachment["name"], "path": str(self.path)}
        return {**part, "mediaType": self.attachment["mime"]} if self.is_image else part


def _owner(device_id: str, chat: Chat) -> tuple[str, str, str]:
    return device_id, chat.workspace_id, chat.id


class Staging:
    def __init__(self, dsh: Dsh, db: Database, directory: Directory, files: Spool) -> None:
        self._dsh, self._db, self._directory, self._spool = dsh, db, directory, files
        self._waiting: dict[str, Staged] = {}
        self._transfers = Slots("uploads", total=4, each=UPLOADS_EACH)
        self._places = Slots("unsent uploads", total=64, each=20)
        self._bytes = {"image": Slots("unsent images", total=200 * MIB), "file": Slots("unsent files", total=512 * MIB)}

    async def receive(
        self, device_id: str, chat: Chat, name: str, mime: str, size_bytes: int, body: AsyncIterator[bytes]
    ) -> Upload:
        attachment = Attachment(
            id=str(uuid.uuid4()), name=name, size=size_bytes, mime=mime, kind="image" if mime in IMAGE_TYPES else "file"
        )
        with self._transfers.hold(device_id), ExitStack() as held:
            held.enter_context(self._places.hold(device_id))
            held.enter_context(self._bytes[attachment["kind"]].hold(amount=size_bytes))
            held.callback(self._spool.discard, path := await self._spool.new_file())
            await self._store(path, attachment, body)
            # An upload can take minutes, in which the rights may have changed.
            chat = await self._directory.chat(device_id, chat.id, execute=True)
            staged = Staged(attachment, _owner(device_id, chat), path, now_ms() + LIFETIME_MS, held.pop_all())
        self._waiting[staged.id] = staged
        return Upload(uploadId=staged.id, expiresAt=staged.expires_at, attachment=attachment)

    def find_all(self, device_id: str, chat: Chat, upload_ids: Sequence[str]) -> list[Staged]:
        found = [each for upload_id in upload_ids if (each := self._waiting.get(upload_id))]
        usable = [each for each in found if each.owner == _owner(device_id, chat) and now_ms() < each.expires_at]
        if len(usable) < len(upload_ids):
            raise ApiError("not_found", "An upload is unknown, expired or already sent; upload it again.")
        if sum(each.attachment["size"] for each in usable) > MAX_MESSAGE_BYTES:
            raise ApiError("payload_too_large", "A message's files may be at most 200 MiB together.")
        return usable

    @contextmanager
    def taking(self, uploads: Sequence[Staged]) -> Iterator[None]:
        """Takes the uploads out of everyone else's reach, and puts them back if the block fails."""
        for upload in uploads:
            del self._waiting[upload.id]
        try:
            yield
        except BaseException:
            self._waiting.update({upload.id: upload for upload in uploads})
            raise

    def erase(self, uploads: Sequence[Staged]) -> None:
        for upload in uploads:
            self._waiting.pop(upload.id, None)
            upload.held.close()

    def erase_for(self, device_id: str) -> None:
        self.erase([upload for upload in self._waiting.values() if upload.owner[0] == device_id])

    async def sweep_forever(self) -> None:
        while True:
            await asyncio.sleep(SWEEP_INTERVAL_S)
            await self.sweep()

    async def sweep(self) -> None:
        self.erase([upload for upload in self._waiting.values() if upload.expires_at <= now_ms()])
        try:
            for device_id in {upload.owner[0] for upload in self._waiting.values()}:
                if await self._db.read(registry.is_revoked, device_id):
                    self.erase_for(device_id)
        except sqlite3.Error as error:
            log.warning("the sweep cannot read the devices: %s", error)
        await self._spool.sweep()

    async def _store(self, path: Path, attachment: Attachment, body: AsyncIterator[bytes]) -> None:
        if await spool.fill(path, body) != attachment["size"]:
            raise ApiError("invalid_request", "The body is not as long as Content-Length says.")
        if attachment["kind"] == "image":
            try:
                await self._dsh.check_image(path, attachment["mime"])
            except DshError as error:
                if "IMAGE" not in error.code:
                    raise
                raise ApiError(
                    "invalid_request", "The image is damaged, too large or not of the stated type."
                ) from error
