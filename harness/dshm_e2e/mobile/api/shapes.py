"""The JSON that each route may answer with. As in the app, unknown keys pass; a fraction or a stray null does not."""

import re
from typing import Annotated, Any, Literal, NotRequired, TypedDict

from pydantic import AfterValidator, Field, TypeAdapter

KIB = 2**10
MIB = 2**20
UUID = "[0-9a-f]{8}-[0-9a-f]{4}-[1-8][0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}"


def _bytes_at_most(limit: int) -> AfterValidator:
    def check(text: str) -> str:
        assert len(text.encode()) <= limit, f"is over {limit} bytes"
        return text

    return AfterValidator(check)


def _distinct(key: str) -> AfterValidator:
    def check(items: list[Any]) -> list[Any]:
        assert len({item[key] for item in items}) == len(items), f"has two items with the same {key}"
        return items

    return AfterValidator(check)


type Id = Annotated[str, Field(pattern=r"^[^\x00-\x1f\x7f]+$"), _bytes_at_most(256)]
type Uuid = Annotated[str, Field(pattern=f"^{UUID}$")]
type Token = Annotated[str, Field(pattern="^[A-Za-z0-9_-]{43}$")]
type NonBlank = Annotated[str, Field(pattern=r"\S")]
type Count = Annotated[int, Field(ge=0)]
type Delivery = Literal["queue", "steer"]
type Items[T] = Annotated[list[T], Field(max_length=100), _distinct("id")]
type Calls[T] = Annotated[list[T], Field(max_length=20), _distinct("callId")]


class ErrorJson(TypedDict):
    code: str
    message: str


class PlainErrorJson(ErrorJson):
    retryable: bool


class RefusalJson(TypedDict):
    error: PlainErrorJson


class RelayAccessJson(TypedDict):
    accessId: Uuid
    accessToken: Token
    expiresAt: int


class PairingJson(TypedDict):
    deviceId: Uuid
    deviceToken: Token
    hostName: NonBlank
    protocolVersion: Literal[1]
    relayAccess: NotRequired[RelayAccessJson]


class CapabilitiesJson(TypedDict):
    protocolVersion: Literal[1]
    hostVersion: str
    hostName: Annotated[NonBlank, _bytes_at_most(128)]
    upstreamVersion: NonBlank
    capabilities: dict[str, bool]
    notificationCapabilities: dict[str, Any]
    storage: dict[str, Count]


class NamedJson(TypedDict):
    id: Id
    name: str


class WorkspaceJson(NamedJson):
    canExecute: bool


class ListingJson[T](TypedDict):
    items: Items[T]


class ModelJson(NamedJson):
    provider: Id
    supportsImages: bool | None
    reasoningEfforts: NotRequired[list[NamedJson]]


class DefaultModelJson(TypedDict):
    provider: Id
    model: Id
    reasoningEffort: NotRequired[str]


class ModelsJson(TypedDict):
    items: Annotated[list[ModelJson], Field(max_length=1000)]
    default: NotRequired[DefaultModelJson]


class ChosenModelJson(TypedDict):
    provider: Id
    id: Id
    reasoningEffort: NotRequired[str]


class SessionJson(TypedDict):
    id: Id
    title: Annotated[str, Field(max_length=256)]
    workspaceId: Id
    updatedAt: int
    running: bool
    canExecute: bool
    waitingForAnswer: bool
    blank: NotRequired[bool]
    runningSubagents: NotRequired[Count]
    model: NotRequired[ChosenModelJson | None]


class SessionsJson(TypedDict):
    items: Items[SessionJson]
    nextCursor: str | None
    activeItems: NotRequired[Annotated[Items[SessionJson], Field(max_length=50)]]
    activeItemsTruncated: NotRequired[bool]


class AttachmentJson(TypedDict):
    id: Id
    name: Annotated[Id, Field(pattern=r"^[^/\\]+$")]
    size: Count
    mime: Literal[
        "image/png",
        "image/jpeg",
        "image/webp",
        "image/gif",
        "application/pdf",
        "text/plain",
        "application/octet-stream",
    ]
    kind: Literal["image", "file"]


class UploadJson(TypedDict):
    uploadId: Id
    expiresAt: int
    attachment: AttachmentJson


class TextJson(TypedDict):
    id: Id
    text: str
    requestId: NotRequired[Uuid]
    attachments: NotRequired[list[AttachmentJson]]


class MessageJson(TextJson):
    role: Literal["user", "assistant", "system"]
    createdAt: int
    provisional: NotRequired[bool]
    kind: NotRequired[Literal["message", "agent_event", "context"]]
    delivery: NotRequired[Delivery]


class QueueItemJson(TextJson):
    delivery: Delivery


class OptionJson(TypedDict):
    label: Annotated[NonBlank, _bytes_at_most(4096)]
    displayLabel: str
    recommended: bool
    description: NotRequired[str]


class QuestionJson(TypedDict):
    id: Id
    question: Annotated[str, _bytes_at_most(32 * KIB)]
    header: NotRequired[str]
    detail: NotRequired[str]
    options: Annotated[list[OptionJson], Field(max_length=100), _distinct("label")]
    multiSelect: bool
    allowFreeText: Literal[True]


class PendingQuestionJson(TypedDict):
    callId: Id
    state: Literal["open", "continued"]
    questions: Annotated[list[QuestionJson], Field(min_length=1, max_length=20), _distinct("id")]


class AnswerJson(TypedDict):
    id: Id
    selected: list[str]
    custom: NotRequired[NonBlank]


class ResolvedQuestionJson(TypedDict):
    callId: Id
    outcome: Literal["answered", "skipped"]
    answers: list[AnswerJson]


class FailureJson(TypedDict):
    message: Annotated[str, Field(max_length=512)]
    code: NotRequired[Annotated[str, Field(pattern="^[A-Za-z0-9_.:-]{1,64}$")]]


class ActivityDetailJson(TypedDict):
    turnStartedAt: int
    tool: NotRequired[Annotated[str, Field(pattern="^[A-Za-z0-9_.:/-]{1,128}$")]]


class SnapshotJson(TypedDict):
    session: SessionJson
    messages: Items[MessageJson]
    cursor: Annotated[int, Field(ge=-1)]
    hasMore: bool
    activity: Literal["idle", "running", "waiting", "unknown"]
    notice: NotRequired[str]
    failure: NotRequired[FailureJson]
    activityDetail: NotRequired[ActivityDetailJson]
    runningSubagents: NotRequired[Count]
    model: NotRequired[ChosenModelJson | None]
    pendingQueue: NotRequired[Items[QueueItemJson]]
    pendingQuestions: NotRequired[Calls[PendingQuestionJson]]
    resolvedQuestions: NotRequired[Calls[ResolvedQuestionJson]]
    resolvedAskedAt: NotRequired[list[int]]


class ResultJson(TypedDict):
    sessionId: Id


class ReceiptJson(TypedDict):
    requestId: Uuid
    status: Literal["pending", "accepted", "rejected", "uncertain"]
    updatedAt: int
    result: NotRequired[ResultJson]
    error: NotRequired[ErrorJson]


class OutcomeJson(TypedDict):
    requestId: Uuid
    status: Literal["unknown", "queued", "running", "waiting", "completed", "failed", "rejected"]
    updatedAt: Annotated[str, Field(pattern=r"^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?Z$")]
    turnId: NotRequired[str]
    summary: NotRequired[Annotated[str, _bytes_at_most(2048)]]
    waitingFor: NotRequired[Id]
    gone: NotRequired[Literal[True]]


class OutcomesJson(TypedDict):
    token: NonBlank
    outcomes: Annotated[list[OutcomeJson], _distinct("requestId")]


REFUSAL = TypeAdapter(RefusalJson)
RECEIPT = TypeAdapter(ReceiptJson)
SNAPSHOT = TypeAdapter(SnapshotJson)

_ROUTES: dict[str, tuple[TypeAdapter[Any], int]] = {
    "POST /v1/pairings": (TypeAdapter(PairingJson), 64 * KIB),
    "GET /v1/capabilities": (TypeAdapter(CapabilitiesJson), 64 * KIB),
    "GET /v1/workspaces": (TypeAdapter(ListingJson[WorkspaceJson]), 64 * KIB),
    "GET /v1/presets": (TypeAdapter(ListingJson[NamedJson]), 64 * KIB),
    "GET /v1/models": (TypeAdapter(ModelsJson), 2 * MIB),
    "GET /v1/sessions": (TypeAdapter(SessionsJson), 2 * MIB),
    "GET /v1/sessions/[^/]+": (SNAPSHOT, 2 * MIB),
    "GET /v1(/sessions/[^/]+)?/prompt-outcomes": (TypeAdapter(OutcomesJson), 128 * KIB),
    "POST /v1/sessions/[^/]+/uploads": (TypeAdapter(UploadJson), 64 * KIB),
    "GET /v1/commands/[^/]+": (RECEIPT, 64 * KIB),
    "POST /v1/sessions(/[^/]+/(messages|cancellations|queue|title|model|answers))?": (RECEIPT, 64 * KIB),
}


def of_route(method: str, path: str) -> tuple[TypeAdapter[Any], int] | None:
    """The shape of the route's success, and the most bytes that the app reads of it."""
    return next((shape for route, shape in _ROUTES.items() if re.fullmatch(route, f"{method} {path}")), None)
