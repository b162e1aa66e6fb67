"""The chat list."""

import asyncio
from contextlib import suppress

from dshm_plugin.chats import summary
from dshm_plugin.chats.cursors import Cursors, Position
from dshm_plugin.chats.directory import Chat, Directory
from dshm_plugin.clock import now_ms
from dshm_plugin.devices import registry
from dshm_plugin.devices.registry import Device
from dshm_plugin.dsh.channel import DshError, Json
from dshm_plugin.dsh.client import Dsh
from dshm_plugin.errors import ApiError
from dshm_plugin.questions.open_questions import OpenQuestions
from dshm_plugin.rights import Rights
from dshm_plugin.state import ledger, receipts
from dshm_plugin.state.database import Database
from dshm_plugin.wire.responses import Session, Sessions

MAX_ACTIVE = 50


def _position(session: Session) -> Position:
    return -session["updatedAt"], session["id"]


def _is_active(session: Session) -> bool:
    return session["running"] or session["waitingForAnswer"] or session.get("runningSubagents", 0) > 0


class Listing:
    def __init__(self, dsh: Dsh, db: Database, directory: Directory, questions: OpenQuestions) -> None:
        self._dsh, self._db, self._directory, self._questions = dsh, db, directory, questions

    async def page(self, device: Device, workspace_id: str | None, limit: int, cursor: str | None) -> Sessions:
        if workspace_id is not None:
            await self._require_readable(device.rights, workspace_id)
        # The ledger's id never leaves the computer and outlives a restart, as a cursor should.
        cursors = Cursors((await self._db.read(ledger.read)).ledger_id, device.id, workspace_id)
        after = None if cursor is None else cursors.position(cursor, now_ms())
        sessions, untitled = await self._visible(device.id, workspace_id)
        rest = [session for session in sessions if after is None or _position(session) > after]
        more = cursors.issue(_position(rest[limit - 1]), now_ms()) if len(rest) > limit else None
        page = Sessions(items=rest[:limit], nextCursor=more)
        if after is None:
            active = list(filter(_is_active, sessions))
            page["activeItems"], page["activeItemsTruncated"] = active[:MAX_ACTIVE], len(active) > MAX_ACTIVE
        await asyncio.gather(*(self._look_up_title(each) for each in page["items"] if each["id"] in untitled))
        return page

    async def _require_readable(self, rights: Rights, workspace_id: str) -> None:
        known = {workspace.id for workspace in await self._directory.workspaces()}
        if workspace_id not in known or not rights.may_read(workspace_id):
            raise ApiError("forbidden", "This phone may not read that workspace.")

    async def _visible(self, device_id: str, wanted: str | None) -> tuple[list[Session], set[str]]:
        """The sessions in order, and the ids of those whose title DSH has not cached."""
        rows = await self._dsh.all_sessions(summary.PROJECTIONS)
        made_by_phones = await self._db.read(receipts.recently_created_sessions)
        rights = (await self._db.read(registry.current, device_id)).rights
        sessions = [
            self._summarise(row, workspace_id, rights)
            for row in rows
            if (workspace_id := self._directory.workspace_id_of(row))
            and wanted in (None, workspace_id)
            and rights.may_read(workspace_id)
            and (not row["blank"] or row["sessionId"] in made_by_phones)
        ]
        untitled = {row["sessionId"] for row in rows if not row["agentAvailable"] and not row["values"].get("title")}
        return sorted(sessions, key=_position), untitled

    def _summarise(self, row: Json, workspace_id: str, rights: Rights) -> Session:
        can_execute = rights.may_execute(workspace_id)
        chat = Chat(row["sessionId"], workspace_id, can_execute, row["running"], row["runningSubagents"], revision="")
        waiting = bool(self._questions.pending(chat.id, row["values"]))
        return summary.summarise(chat, row["values"], updated_at=row["updatedAt"], blank=row["blank"], waiting=waiting)

    async def _look_up_title(self, session: Session) -> None:
        # One damaged journal must not take the whole list away.
        with suppress(DshError):
            session["title"] = summary.title(await self._dsh.projections(session["id"], ["title"]))
