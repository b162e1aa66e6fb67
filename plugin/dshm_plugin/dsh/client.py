"""The bridge's operations, by name and type."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dshm_plugin.dsh.channel import Channel, DshError, Json

READ_TIMEOUT_S = 30
# The bridge empties the data of all other events.
EVENT_TYPES = (
    "agent/inbox/spliced",
    "approval/asked",
    "approval/decided",
    "assistant/message",
    "tool/call",
    "tool/ptc-dispatch",
    "tool/result",
    "turn/end",
    "turn/start",
    "user/message",
)


@dataclass(frozen=True)
class Page:
    events: list[Json]
    size_bytes: int
    cursor: int


class Dsh:
    def __init__(self, channel: Channel) -> None:
        self._channel = channel

    async def about(self) -> Json:
        return dict(await self._read("about"))

    async def workspaces(self) -> list[Json]:
        return list(await self._read("workspaces"))

    async def presets(self) -> list[Json]:
        return list(await self._read("presets"))

    async def models(self) -> Json:
        return dict(await self._read("models"))

    async def modalities(self, provider: str, model: str) -> list[str] | None:
        found: list[str] | None = await self._read("modalities", provider=provider, model=model)
        return found

    async def all_sessions(self, keys: Sequence[str]) -> list[Json]:
        """The one call whose cost grows with the owner's history. Only the chat list may make it."""
        return list(await self._read("list", keys=keys))

    async def locate(self, session_id: str) -> Json | None:
        """Where a session belongs and whether it has changed, without reading its journal."""
        found: Json | None = await self._read("locate", sessionId=session_id)
        return found

    async def projections(self, session_id: str, keys: Sequence[str]) -> Json:
        return dict(await self._read("projections", sessionId=session_id, keys=keys))

    async def last_turn_seq(self, session_id: str) -> int:
        """Where in the journal the newest turn begins."""
        return int(await self._read("lastTurnSeq", sessionId=session_id))

    async def snapshot(self, session_id: str, messages: int, keys: Sequence[str]) -> Json:
        return dict(
            await self._read("snapshot", sessionId=session_id, maxMessages=messages, keys=keys, types=EVENT_TYPES)
        )

    async def older(self, session_id: str, through_seq: int, messages: int) -> list[Json]:
        return list(
            await self._read(
                "older", sessionId=session_id, throughSeq=through_seq, maxMessages=messages, types=EVENT_TYPES
            )
        )

    async def newer(self, session_id: str, from_seq: int, max_events: int, max_bytes: int) -> Page:
        """Only events that are on disk, so that no crash of DSH can take them back."""
        page = await self._read(
            "newer", sessionId=session_id, fromSeq=from_seq, maxEvents=max_events, maxBytes=max_bytes, types=EVENT_TYPES
        )
        return Page(page["events"], page["bytes"], page["cursor"])

    async def check_image(self, path: Path, media_type: str) -> None:
        await self._read("checkImage", path=str(path), mediaType=media_type)

    async def export_image(self, session_id: str, attachment_id: str, path: Path) -> None:
        await self._read("exportImage", sessionId=session_id, attachmentId=attachment_id, path=str(path))

    async def export_file(self, attachment: Json, path: Path) -> None:
        await self._read("exportFile", attachment=attachment, path=str(path))

    async def forget_question(self, session_id: str, call_id: str) -> None:
        await self._read("forgetQuestion", sessionId=session_id, callId=call_id)

    async def write(self, operation: str, **arguments: object) -> None:
        """Returns once the change is on DSH's disk. Arguments that are None are left out."""
        given = {name: value for name, value in arguments.items() if value is not None}
        await self._channel.call(operation, given, outlast_abort=True)

    async def _read(self, operation: str, **arguments: object) -> Any:
        try:
            async with asyncio.timeout(READ_TIMEOUT_S):
                return await self._channel.call(operation, arguments)
        except TimeoutError:
            raise DshError(operation, "bridge/timeout") from None
