"""The system's own activities that an app can start, and the results that they give."""

from collections.abc import Sequence
from fnmatch import fnmatchcase

from dshm_e2e.phone.embedded.system import storage
from dshm_e2e.phone.embedded.system.activities import RESULT_OK, Caller, Prompt
from dshm_e2e.phone.embedded.system.android import Android
from dshm_e2e.phone.embedded.system.intents import Intent
from dshm_e2e.phone.embedded.system.storage import Document

PICK_IMAGES = "android.provider.action.PICK_IMAGES"
OPEN_DOCUMENT = "android.intent.action.OPEN_DOCUMENT"
GET_CONTENT = "android.intent.action.GET_CONTENT"
CREATE_DOCUMENT = "android.intent.action.CREATE_DOCUMENT"
REQUEST_PERMISSIONS = "android.content.pm.action.REQUEST_PERMISSIONS"
ACTIONS = (PICK_IMAGES, OPEN_DOCUMENT, GET_CONTENT, CREATE_DOCUMENT, REQUEST_PERMISSIONS)

_PERMISSION_NAMES = "android.content.pm.extra.REQUEST_PERMISSIONS_NAMES"
_PERMISSION_RESULTS = "android.content.pm.extra.REQUEST_PERMISSIONS_RESULTS"
_GRANTED, _DENIED = 0, -1


def begin(android: Android, intent: Intent, caller: Caller) -> None:
    prompt = Prompt(intent, caller, translucent=intent.action == REQUEST_PERMISSIONS)
    android.task.show(prompt)
    if intent.action == REQUEST_PERMISSIONS:
        _answer_once_decided(android, prompt)


def next_permission(android: Android, prompt: Prompt) -> str | None:
    undecided = (name for name in _strings(prompt, _PERMISSION_NAMES) if name not in prompt.selected)
    return next(filter(android.permissions.may_ask, undecided), None)


def decide(android: Android, prompt: Prompt, permission: str, *, allow: bool) -> None:
    (android.permissions.grant if allow else android.permissions.deny)(permission)
    prompt.selected.append(permission)
    _answer_once_decided(android, prompt)


def offered(android: Android, prompt: Prompt) -> list[Document]:
    anything = "image/*" if prompt.intent.action == PICK_IMAGES else "*/*"
    wanted = _strings(prompt, "android.intent.extra.MIME_TYPES") or [prompt.intent.type or anything]
    return [each for each in android.storage.documents if any(fnmatchcase(each.type, kind) for kind in wanted)]


def allows_several(prompt: Prompt) -> bool:
    extras = prompt.intent.extras
    return (
        "android.provider.extra.PICK_IMAGES_MAX" in extras or extras.get("android.intent.extra.ALLOW_MULTIPLE") is True
    )


def pick(android: Android, prompt: Prompt, documents: Sequence[Document]) -> None:
    """The photo picker always gives a clip when several were allowed, the document picker only for several."""
    photos = prompt.intent.action == PICK_IMAGES
    uris = tuple(
        android.storage.lend(each, storage.PHOTO_URI if photos else storage.DOCUMENT_URI) for each in documents
    )
    as_clip = len(uris) > 1 or (photos and allows_several(prompt))
    android.task.answer(RESULT_OK, Intent(clip=uris) if as_clip else Intent(data=uris[0]))


def suggested_name(prompt: Prompt) -> str:
    return str(prompt.intent.extras.get("android.intent.extra.TITLE") or "untitled").replace("/", "_")


def create(android: Android, prompt: Prompt) -> None:
    document = android.storage.add(f"/sdcard/Download/{suggested_name(prompt)}", b"", android.clock.epoch_ms())
    pick(android, prompt, [document])


def _answer_once_decided(android: Android, prompt: Prompt) -> None:
    if next_permission(android, prompt) is None:
        names = _strings(prompt, _PERMISSION_NAMES)
        results = [_GRANTED if android.permissions.held(name) else _DENIED for name in names]
        android.task.answer(RESULT_OK, Intent(extras={_PERMISSION_NAMES: [*names], _PERMISSION_RESULTS: [*results]}))


def _strings(prompt: Prompt, extra: str) -> list[str]:
    values = prompt.intent.extras.get(extra)
    return [str(value) for value in values] if isinstance(values, list) else []
