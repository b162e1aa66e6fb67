"""For each kind of command: what must be true before it is admitted, and the call that carries it out."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial

from dshm_plugin.chats import catalog
from dshm_plugin.chats.directory import Chat, Directory
from dshm_plugin.dsh.client import Dsh
from dshm_plugin.errors import ApiError
from dshm_plugin.files.staging import Staged, Staging
from dshm_plugin.questions import forms
from dshm_plugin.questions.open_questions import OpenQuestions
from dshm_plugin.state import receipts
from dshm_plugin.wire import requests

OPERATIONS: dict[type[requests.Command], str] = {
    requests.CreateSession: "create",
    requests.SendMessage: "message",
    requests.Cancel: "cancel",
    requests.EditQueue: "queue",
    requests.Rename: "title",
    requests.SelectModel: "model",
    requests.AnswerQuestion: "answer",
}

type Run = Callable[[], Awaitable[None]]


@dataclass(frozen=True)
class Plan:
    workspace_id: str
    session_id: str
    run: Run
    uploads: Sequence[Staged] = ()
    first_seq: int = 0


class Planner:
    """An error raised while planning leaves no receipt; one raised by `run` settles the receipt."""

    def __init__(self, dsh: Dsh, directory: Directory, staging: Staging, questions: OpenQuestions) -> None:
        self._dsh, self._directory, self._staging, self._questions = dsh, directory, staging, questions

    async def plan(self, device_id: str, session_id: str | None, command: requests.Command) -> Plan:
        if isinstance(command, requests.CreateSession):
            return await self._create(device_id, command)
        assert session_id is not None
        chat = await self._directory.chat(device_id, session_id, execute=True)
        if isinstance(command, requests.SendMessage):
            return await self._message(device_id, chat, command)
        if isinstance(command, requests.AnswerQuestion):
            return await self._answer(device_id, chat, command)
        return Plan(chat.workspace_id, chat.id, partial(self._change, chat.id, command))

    async def _create(self, device_id: str, command: requests.CreateSession) -> Plan:
        await self._directory.require_execute(device_id, command.workspace_id)
        home = await self._directory.home_for_new_chat(command.workspace_id)
        preset = command.preset_id
        if preset is not None and preset not in {each["id"] for each in await catalog.presets(self._dsh)}:
            raise ApiError("invalid_request", "There is no such preset.")
        session_id = f"session-{command.request_id}"
        run = partial(self._dsh.write, "create", sessionId=session_id, agentPreset=preset, **home)
        return Plan(command.workspace_id, session_id, run)

    async def _message(self, device_id: str, chat: Chat, command: requests.SendMessage) -> Plan:
        # The prompt cannot appear before the turn that is the newest now, so its outcome needs nothing older.
        first_seq = await self._dsh.last_turn_seq(chat.id)
        chat = await self._directory.chat(device_id, chat.id, execute=True)
        if command.delivery == "steer" and not chat.running:
            raise ApiError("conflict", "The agent is not working, so there is nothing to steer.")
        uploads = self._staging.find_all(device_id, chat, command.upload_ids)
        text = [{"type": "text", "text": command.text}] if command.text.strip() else []
        run = partial(
            self._dsh.write,
            "prompt",
            sessionId=chat.id,
            requestId=receipts.rpc_id(device_id, command.request_id),
            mode=command.delivery,
            content=text + [upload.as_content() for upload in uploads],
        )
        return Plan(chat.workspace_id, chat.id, run, uploads, first_seq)

    async def _answer(self, device_id: str, chat: Chat, command: requests.AnswerQuestion) -> Plan:
        values = await self._dsh.projections(chat.id, ["userQuestions", "inbox"])
        chat = await self._directory.chat(device_id, chat.id, execute=True)
        asked = next(
            (each for each in self._questions.pending(chat.id, values) if each["callId"] == command.call_id), None
        )
        if asked is None:
            raise ApiError("question_expired", "That question is no longer open.")
        answers = forms.checked(asked["questions"], command.answer.answers if command.answer else None)
        operation = "answer" if asked["state"] == "open" else "answerLate"
        run = partial(self._dsh.write, operation, sessionId=chat.id, callId=command.call_id, answers=answers)
        return Plan(chat.workspace_id, chat.id, run)

    async def _change(self, session_id: str, command: requests.Command) -> None:
        write = partial(self._dsh.write, sessionId=session_id)
        match command:
            case requests.Cancel():
                await write("cancel", expectedCursor=command.expected_cursor)
            case requests.EditQueue():
                await write("updateQueue", itemId=command.item_id, action={"kind": command.action})
            case requests.Rename():
                await write("rename", title=command.title)
            case requests.SelectModel(provider=provider, model=model, reasoning_effort=effort):
                if not await catalog.offers_model(self._dsh, provider, model, effort):
                    raise ApiError("invalid_request", "DSH does not offer that model or reasoning effort.")
                await write("selectModel", provider=provider, model=model, reasoningEffort=effort)
            case _:
                raise TypeError(type(command))
