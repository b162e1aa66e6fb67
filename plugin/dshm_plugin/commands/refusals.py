"""The errors by which DSH says that it did nothing. After any other, nobody knows what it did."""

from dshm_plugin.dsh.channel import DshError
from dshm_plugin.errors import ApiError, Code
from dshm_plugin.wire.responses import ReceiptError, ReceiptStatus

UNCERTAIN = ReceiptError(code="delivery_uncertain", message="DSH may or may not have got this; check the chat.")

_REFUSALS: dict[str, tuple[Code, str]] = {
    "REPLY_QUEUED": ("question_expired", "That question has just been answered elsewhere."),
    "agent-preset/conflict": ("conflict", "A chat with that id exists with another preset."),
    "agent-preset/not-found": ("invalid_request", "There is no such preset."),
    "bridge/moved-on": ("conflict", "The agent is not working, or the chat has moved on; look at it again."),
    "bridge/question-gone": ("question_expired", "That question was answered elsewhere, or withdrawn."),
    "session/attachment-invalid": ("invalid_request", "DSH refused an attachment."),
    "session/conflict": ("conflict", "A chat with that id exists in another workspace."),
    "session/model-unavailable": ("invalid_request", "DSH does not offer that model."),
    "session/not-found": ("not_found", "There is no such chat."),
    "session/queue-item-not-found": ("conflict", "That message is no longer in the queue."),
    "session/steer-unavailable": ("conflict", "That message cannot be steered now."),
    "session/title-invalid": ("invalid_request", "DSH refused that title."),
    "workspace/not-found": ("forbidden", "That workspace is gone."),
}
_REASONS = {"MODEL_DOES_NOT_SUPPORT_IMAGES": "This chat's model takes no images; choose another model."}


def verdict(error: Exception) -> tuple[ReceiptStatus, ReceiptError]:
    if isinstance(error, ApiError):
        return "rejected", ReceiptError(code=error.code, message=error.message)
    if isinstance(error, DshError) and error.code in _REFUSALS:
        code, message = _REFUSALS[error.code]
        return "rejected", ReceiptError(code=code, message=_REASONS.get(error.reason or "", message))
    return "uncertain", UNCERTAIN
