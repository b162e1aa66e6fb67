"""A chat's line in the list, which also heads its snapshot."""

from dshm_plugin.chats.directory import Chat
from dshm_plugin.dsh.channel import Json
from dshm_plugin.wire.responses import Session, SessionModel
from dshm_plugin.wire.text import cut_utf16

PROJECTIONS = ("title", "modelSelection", "userQuestions")
TITLE_UNITS = 256


def summarise(chat: Chat, values: Json, *, updated_at: int, blank: bool, waiting: bool) -> Session:
    return Session(
        id=chat.id,
        title=title(values),
        workspaceId=chat.workspace_id,
        updatedAt=int(updated_at),
        running=chat.running,
        canExecute=chat.can_execute,
        waitingForAnswer=waiting,
        blank=blank,
        runningSubagents=chat.running_subagents,
        model=_model(values.get("modelSelection") or {}),
    )


def title(values: Json) -> str:
    return cut_utf16(values.get("title") or "", TITLE_UNITS)


def _model(selection: Json) -> SessionModel | None:
    if not (chosen := selection.get("next") or selection.get("lastUsed")):
        return None
    model = SessionModel(provider=chosen["provider"], id=chosen["model"])
    if effort := chosen.get("reasoningEffort"):
        model["reasoningEffort"] = effort
    return model
