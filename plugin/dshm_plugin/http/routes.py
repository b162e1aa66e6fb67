"""Every route of the API. The server and the OpenAPI file both work from this table."""

from collections.abc import Awaitable, Callable, Mapping
from dataclasses import dataclass, field
from functools import partial

from aiohttp import web

from dshm_plugin.allowances import Kind
from dshm_plugin.errors import ApiError
from dshm_plugin.files.staging import IMAGE_TYPES, MEDIA_TYPES
from dshm_plugin.http import chats, commands, devices, files
from dshm_plugin.http.exchange import Exchange
from dshm_plugin.http.target import Target
from dshm_plugin.wire import requests, responses
from dshm_plugin.wire.text import UUID_PATTERN

# A JSON type, the media types of raw bytes, or nothing.
type Content = type | tuple[str, ...] | None
type Schema = Mapping[str, object]


@dataclass(frozen=True)
class Route:
    method: str
    path: str
    summary: str
    handler: Callable[[Exchange], Awaitable[web.StreamResponse]]
    gives: Content
    status: int = 200
    takes: Content = None
    query: Mapping[str, Schema] = field(default_factory=dict)
    needs_token: bool = True
    kind: Kind = "read"

    def match(self, method: str, target: Target) -> dict[str, str] | None:
        """The path's parameters, if the request is for this route."""
        pattern = self.path.split("/")[1:]
        if method != self.method or len(pattern) != len(target.segments):
            return None
        pairs = list(zip(pattern, target.segments, strict=True))
        if any(expected != actual for expected, actual in pairs if not expected.startswith("{")):
            return None
        return {name.strip("{}"): value for name, value in pairs if name.startswith("{")}


def _command(path: str, summary: str, shape: type[requests.Command], status: int = 200) -> Route:
    return Route(
        "POST", path, summary, partial(commands.submit, shape), responses.Receipt, status, shape, kind="command"
    )


def _integer(allowed: range) -> Schema:
    return {"type": "integer", "minimum": allowed[0], "maximum": allowed[-1]}


_CHAT = "/sessions/{sessionId}"
_TEXT: Schema = {"type": "string"}
_LIST_QUERY = {"workspaceId": _TEXT, "limit": _integer(chats.PAGE_SIZES), "cursor": _TEXT}
_IDS: Schema = {"type": "array", "items": {**_TEXT, "pattern": UUID_PATTERN}, "minItems": 1}
_POLL_QUERY = {"requestId": _IDS, "since": _TEXT, "waitSeconds": _integer(chats.WAITS_S)}

ROUTES = (
    Route("POST", "/pairings", "Pair a phone", devices.pair, responses.Pairing, 201, requests.Pair, needs_token=False),
    Route("DELETE", "/device", "Revoke the caller", devices.unpair, None, 204, kind="unpairing"),
    Route("GET", "/capabilities", "What this computer offers", devices.capabilities, responses.Capabilities),
    Route("GET", "/workspaces", "The workspaces that the caller may read", devices.workspaces, responses.Workspaces),
    Route("GET", "/presets", "The presets for a new chat", devices.presets, responses.Presets),
    Route("GET", "/models", "The models that a chat can use", devices.models, responses.Models),
    Route("GET", "/sessions", "A page of chats, newest first", chats.sessions, responses.Sessions, query=_LIST_QUERY),
    Route("GET", _CHAT, "A snapshot of a chat", chats.snapshot, responses.Snapshot),
    Route("GET", f"{_CHAT}/events", "A snapshot now and after each change", chats.events, ("text/event-stream",)),
    Route(
        "GET",
        f"{_CHAT}/prompt-outcomes",
        "What became of up to 32 prompts; held while the token equals `since`",
        chats.outcomes,
        responses.Outcomes,
        query=_POLL_QUERY,
    ),
    Route(
        "GET",
        "/prompt-outcomes",
        "The same for prompts in any chats; trouble in one chat shows only in that chat's outcomes",
        chats.device_outcomes,
        responses.Outcomes,
        query=_POLL_QUERY,
        kind="watch",
    ),
    Route("GET", "/commands/{requestId}", "A command's receipt", commands.receipt, responses.Receipt, kind="receipt"),
    _command("/sessions", "Start a chat", requests.CreateSession, 201),
    _command(f"{_CHAT}/messages", "Send a message", requests.SendMessage),
    _command(f"{_CHAT}/cancellations", "Stop the running turn", requests.Cancel),
    _command(f"{_CHAT}/queue", "Steer or remove a queued message", requests.EditQueue),
    _command(f"{_CHAT}/title", "Rename a chat", requests.Rename),
    _command(f"{_CHAT}/model", "Choose a chat's model", requests.SelectModel),
    _command(f"{_CHAT}/answers", "Answer or skip a question", requests.AnswerQuestion),
    Route(
        "POST",
        f"{_CHAT}/uploads",
        "Stage a file for a message",
        files.upload,
        responses.Upload,
        201,
        MEDIA_TYPES,
        kind="upload",
    ),
    Route(
        "DELETE", f"{_CHAT}/uploads/{{uploadId}}", "Erase a staged file", files.withdraw, None, 204, kind="withdrawal"
    ),
    Route("GET", f"{_CHAT}/attachments/{{id}}", "An image of a chat", files.image, IMAGE_TYPES),
    Route("GET", f"{_CHAT}/files/{{id}}", "A file of a chat", files.file, ("application/octet-stream",)),
)


def resolve(method: str, target: Target) -> tuple[Route | None, dict[str, str]]:
    """Refuses a query that the route does not list; a route that does not exist lists none."""
    matches = ((route, found) for route in ROUTES if (found := route.match(method, target)) is not None)
    route, parameters = next(matches, (None, {}))
    listed = route.query if route else {}
    for key in {key for key, _ in target.query}:
        if key not in listed or (listed[key]["type"] != "array" and len(target.all(key)) > 1):
            raise ApiError("invalid_request", "A query key is unknown or repeated.")
    return route, parameters
