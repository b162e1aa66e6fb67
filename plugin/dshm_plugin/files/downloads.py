"""Fetches an attachment from DSH for a device that can see it."""

import asyncio
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Literal

from dshm_plugin.chats import unread
from dshm_plugin.chats.directory import Directory
from dshm_plugin.chats.viewer import Viewer
from dshm_plugin.dsh.channel import Json
from dshm_plugin.dsh.client import Dsh
from dshm_plugin.errors import ApiError
from dshm_plugin.files.spool import Spool
from dshm_plugin.files.staging import MAX_FILE_BYTES
from dshm_plugin.limits import Slots
from dshm_plugin.wire.responses import Attachment


class Downloads:
    def __init__(self, dsh: Dsh, directory: Directory, viewer: Viewer, files: Spool) -> None:
        self._dsh, self._directory, self._viewer, self._spool = dsh, directory, viewer, files
        self._slots = {"image": Slots("image downloads", total=4, each=2), "file": Slots("file downloads", total=2)}

    @asynccontextmanager
    async def fetch(
        self, device_id: str, session_id: str, kind: Literal["image", "file"], attachment_id: str
    ) -> AsyncIterator[tuple[Attachment, Path]]:
        with self._slots[kind].hold(device_id):
            attachment, stored = await self._find(device_id, session_id, kind, attachment_id)
            path = await self._spool.new_file()
            try:
                if kind == "image":
                    await self._dsh.export_image(session_id, attachment_id, path)
                else:
                    await self._dsh.export_file(stored, path)
                await self._directory.chat(device_id, session_id)
                yield {**attachment, "size": (await asyncio.to_thread(path.stat)).st_size}, path
            finally:
                self._spool.discard(path)

    async def _find(self, device_id: str, session_id: str, kind: str, attachment_id: str) -> tuple[Attachment, Json]:
        """DSH hands out any file to whoever knows its hash, so the device's own snapshot is the proof of right."""
        snapshot, tail = await self._viewer.look(device_id, session_id)
        for message in reversed(snapshot["messages"]):
            for attachment in message.get("attachments", ()):
                if (attachment["kind"], attachment["id"]) == (kind, attachment_id):
                    if attachment["size"] > MAX_FILE_BYTES:
                        raise ApiError("payload_too_large", "The file is over 20 MiB; open it on the computer.")
                    return attachment, next(_references(tail.events, kind, attachment_id))
        raise ApiError("not_found", "The chat shows no such attachment.")


def _references(events: Sequence[Json], kind: str, attachment_id: str) -> Iterator[Json]:
    for event in unread.as_messages(events):
        for part in event["data"].get("message", event["data"]).get("content") or ():
            if part["type"] == kind and part.get("attachment", {}).get("attachmentId") == attachment_id:
                yield part["attachment"]
