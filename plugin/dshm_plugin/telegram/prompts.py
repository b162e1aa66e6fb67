"""Takes a topic's message to that topic's chat, by the same admission as a phone's."""

import time
import uuid
from collections.abc import Sequence

from dshm_plugin.chats.directory import Directory, Workspace
from dshm_plugin.commands.admission import Admission
from dshm_plugin.dsh.changes import EVERY_SESSION, Changes
from dshm_plugin.dsh.channel import DshError
from dshm_plugin.dsh.client import Dsh
from dshm_plugin.errors import ApiError
from dshm_plugin.rights import Rights
from dshm_plugin.state import receipts
from dshm_plugin.state.database import Database
from dshm_plugin.telegram import watches
from dshm_plugin.telegram.outbox import Topic
from dshm_plugin.telegram.watches import DEVICE_ID, Binding
from dshm_plugin.wire.requests import SendMessage
from dshm_plugin.wire.text import MAX_TEXT_BYTES

SETTLE_WAIT_S = 30.0
WORKSPACES_LISTED = 12
TOO_LONG = "With any text that it replies to, it is over 32 KiB. Shorten it, or send it as a file from the app."
GONE = "This topic's chat is archived, or its workspace is no longer granted. /new starts another."


class NotRun(Exception):
    """The message is for the topic."""


def request_id(topic: Topic, message_id: int) -> str:
    """By the message and not by its update, whose ids start again after a quiet week."""
    return str(uuid.uuid5(uuid.NAMESPACE_URL, f"dsh-mobile:telegram/{topic.group_id}/{message_id}"))


class Prompts:
    def __init__(
        self, dsh: Dsh, db: Database, directory: Directory, admission: Admission, changes: Changes, rights: Rights
    ) -> None:
        self._dsh, self._db, self._directory = dsh, db, directory
        self._admission, self._changes, self._rights = admission, changes, rights

    async def send(self, topic: Topic, message_id: int, text: str) -> None:
        if await self.was_handled(topic, message_id):
            return
        if len(text.encode()) > MAX_TEXT_BYTES:
            raise NotRun(TOO_LONG)
        command = SendMessage.model_validate({"requestId": request_id(topic, message_id), "text": text})
        try:
            await self._db.read(receipts.refuse_on_hold)
            session_id = await self._chat(topic, message_id)
            await self._admission.submit(DEVICE_ID, session_id, command)
        except ApiError as error:
            raise NotRun(GONE if error.code in ("not_found", "forbidden") else error.message) from None
        except DshError:
            raise NotRun("DSH cannot take it now. Send it again later.") from None

    async def start_anew(self, topic: Topic, message_id: int, name: str) -> Workspace | None:
        """None if this message was handled before. Without a name, the topic stays in its workspace."""
        try:
            granted = await self._granted()
        except ApiError as error:
            raise NotRun(error.message) from None
        old = await self._db.read(watches.binding, topic)
        if name:
            by_name = [each for each in granted if each.name.casefold() == name.casefold()]
            found = [each for each in granted if each.id == name] or by_name
        else:
            found = [each for each in granted if old and each.id == old.workspace_id] or granted
        if len(found) != 1:
            raise NotRun(_choice(granted))
        chat = Binding(found[0].id, f"session-{request_id(topic, message_id)}", message_id)
        return found[0] if await self._db.write(watches.bind, topic, chat) else None

    async def was_handled(self, topic: Topic, message_id: int) -> bool:
        """A message that was turned away has no receipt, yet must not run in a chat that a later /new began."""
        chat = await self._db.read(watches.binding, topic)
        receipt = await self._db.read(receipts.find, DEVICE_ID, request_id(topic, message_id))
        return receipt is not None or (chat is not None and message_id < chat.message_id)

    async def until_settled(self, topic: Topic, message_id: int) -> None:
        """So that the next message cannot overtake this one on its way into DSH."""
        deadline = time.monotonic() + SETTLE_WAIT_S
        with self._changes.watch(EVERY_SESSION, journal_only=True) as change:
            while (left_s := deadline - time.monotonic()) > 0:
                record = await self._db.read(receipts.find, DEVICE_ID, request_id(topic, message_id))
                if record is None or record.status != "pending":
                    return
                await change.wait(left_s)

    async def _chat(self, topic: Topic, message_id: int) -> str:
        if await self._db.read(watches.binding, topic) is None:
            await self.start_anew(topic, message_id, "")
        if (chat := await self._db.read(watches.binding, topic)) is None:
            raise NotRun("The channel has been turned off.")
        if await self._dsh.locate(chat.session_id) is None:
            await self._directory.require_execute(DEVICE_ID, chat.workspace_id)
            home = await self._directory.home_for_new_chat(chat.workspace_id)
            # It needs no receipt: creating a chat again under the same id does nothing.
            await self._dsh.write("create", sessionId=chat.session_id, **home)
        return chat.session_id

    async def _granted(self) -> list[Workspace]:
        return [each for each in await self._directory.workspaces() if self._rights.may_execute(each.id)]


def _choice(granted: Sequence[Workspace]) -> str:
    if not granted:
        return "DSH has no workspace yet. Add one on the computer."
    names = [each.name.casefold() for each in granted]
    lines = [
        f"/new {each.name}" if names.count(each.name.casefold()) == 1 else f"/new {each.id}"
        for each in granted[:WORKSPACES_LISTED]
    ]
    more = [f"and {len(granted) - len(lines)} more"] if len(granted) > len(lines) else []
    return "\n".join(["Choose a workspace for this topic first:", *lines, *more])
