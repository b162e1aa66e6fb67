"""Finds a workspace or a chat on behalf of a device. Every check of rights passes through here."""

import asyncio
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from dshm_plugin.config import MAX_WORKSPACES, Folder
from dshm_plugin.devices import registry
from dshm_plugin.dsh.channel import DshError, Json
from dshm_plugin.dsh.client import Dsh
from dshm_plugin.errors import ApiError
from dshm_plugin.rights import Rights
from dshm_plugin.state.database import Database


@dataclass(frozen=True)
class Workspace:
    id: str
    name: str
    path: Path


@dataclass(frozen=True)
class Chat:
    """`revision` changes whenever the journal does."""

    id: str
    workspace_id: str
    can_execute: bool
    running: bool
    running_subagents: int
    revision: str


class Directory:
    """Offers the folders of the configuration or, without any, the workspaces of DSH's registry."""

    def __init__(self, dsh: Dsh, db: Database, folders: Sequence[Folder] | None) -> None:
        self._dsh, self._db = dsh, db
        self._folders = {
            os.path.normcase(each.path): Workspace(each.id, each.name, each.path) for each in folders or ()
        }
        self._granted: dict[str, Rights] = {}

    def grant(self, device_id: str, rights: Rights) -> None:
        """For a sender that is no paired phone, and has its rights from the configuration."""
        self._granted[device_id] = rights

    async def workspaces(self) -> list[Workspace]:
        return list(self._folders.values()) or (await self._registered())[:MAX_WORKSPACES]

    def workspace_id_of(self, session: Json) -> str | None:
        """None for a session that no phone may see."""
        if session["archived"] or session.get("origin") == "subagent":
            return None
        if self._folders:
            folder = self._folders.get(os.path.normcase(session.get("cwd") or ""))
            return folder.id if folder else None
        workspace_id, position = session.get("workspace") or (None, 0)
        return workspace_id if position < MAX_WORKSPACES else None

    async def chat(self, device_id: str, session_id: str, *, execute: bool = False) -> Chat:
        """Reads the rights last, so that they are fresh however long DSH took."""
        found = await self._dsh.locate(session_id)
        rights = await self.rights(device_id)
        workspace_id = self.workspace_id_of(found) if found else None
        if found is None or workspace_id is None or not rights.may_read(workspace_id):
            raise ApiError("not_found", "There is no such chat.")
        can_execute = rights.may_execute(workspace_id)
        if execute and not can_execute:
            raise ApiError("forbidden", "This phone may only read that workspace.")
        return Chat(
            session_id, workspace_id, can_execute, found["running"], found["runningSubagents"], found["revision"]
        )

    async def home_for_new_chat(self, workspace_id: str) -> dict[str, str]:
        """The arguments that make DSH create a session there."""
        workspace = next((each for each in await self.workspaces() if each.id == workspace_id), None)
        if workspace is None:
            raise ApiError("forbidden", "This phone may not start chats in that workspace.")
        if not self._folders:
            return {"workspaceId": workspace.id}
        # A folder that the desktop knows too gets the chat into the desktop's list.
        twin = next((each for each in await self._registered() if each.path == workspace.path), None)
        return {"workspaceId": twin.id} if twin else {"cwd": str(workspace.path)}

    async def require_execute(self, device_id: str, workspace_id: str) -> None:
        if not (await self.rights(device_id)).may_execute(workspace_id):
            raise ApiError("forbidden", "This phone may not give commands in that workspace.")

    async def outside_workspaces(self, candidates: Sequence[Path]) -> Path:
        """The first of these directories that the agent cannot come across in its work."""
        taken = [workspace.path for workspace in await self.workspaces()]
        for candidate in candidates:
            resolved = await asyncio.to_thread(candidate.resolve)
            if not any(resolved.is_relative_to(path) for path in taken):
                return candidate
        raise ApiError("unavailable", "The computer has no place for files outside its workspaces.")

    async def rights(self, device_id: str) -> Rights:
        return self._granted.get(device_id) or (await self._db.read(registry.current, device_id)).rights

    async def _registered(self) -> list[Workspace]:
        try:
            found = await self._dsh.workspaces()
        except DshError as error:
            raise ApiError("workspace_registry_unavailable", "DSH cannot list its workspaces now.") from error
        return [Workspace(each["id"], each.get("title") or each["id"], Path(each["path"])) for each in found]
