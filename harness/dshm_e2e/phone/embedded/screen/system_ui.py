"""The system's own screens, as columns of rows that carry the real screens' packages, texts and ids."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial

from dshm_e2e.phone.embedded.screen.nodes import Action, Node, Window
from dshm_e2e.phone.embedded.system import permissions, prompts
from dshm_e2e.phone.embedded.system.activities import Prompt
from dshm_e2e.phone.embedded.system.android import Android
from dshm_e2e.phone.embedded.system.notifications import Post
from dshm_e2e.phone.embedded.system.storage import Document

LAUNCHER = "com.android.launcher3"
SYSTEM_UI = "com.android.systemui"
PHOTO_PICKER = "com.google.android.photopicker"
DOCUMENTS_UI = "com.google.android.documentsui"
PERMISSION_CONTROLLER = "com.android.permissioncontroller"

TOP_PX = 48
LINE_PX = 36
GAP_PX = 12


@dataclass(frozen=True)
class Row:
    key: str
    """Keeps an element's id the same from one look to the next."""
    lines: Sequence[tuple[str | None, str]] = ()
    """Resource ids with their texts."""
    actions: dict[str, Action] = field(default_factory=dict)
    description: str | None = None
    selected: bool = False


def window(android: Android) -> Window | None:
    """None while the app is on top."""
    prompt = android.task.prompt
    if android.locked:
        package, rows = SYSTEM_UI, [_label("Enter PIN", f"{SYSTEM_UI}:id/keyguard_message_area")]
    elif android.shade.open:
        package, rows = SYSTEM_UI, _shade(android)
    elif not android.task.in_front:
        package, rows = LAUNCHER, [_label(android.manifest.package, click=android.open_app)]
    elif prompt is None:
        return None
    else:
        package, rows = _prompt(android, prompt)
    return _laid_out(package, rows, android.settings.size_px)


def _label(text: str, resource_id: str | None = None, **actions: Action) -> Row:
    return Row(text, [(resource_id, text)], actions)


def _shade(android: Android) -> list[Row]:
    posts = sorted(android.shade.showing.values(), key=lambda post: -post.post_time_ms)
    return [_notification(android, post) for post in posts] or [_label("No notifications")]


def _notification(android: Android, post: Post) -> Row:
    shown = post.notification
    return Row(
        post.key,
        [("android:id/title", shown.title or ""), ("android:id/text", shown.text or "")],
        {
            "click": partial(android.tap_notification, shown.slot),
            "swipe": partial(android.dismiss_notification, shown.slot),
        },
    )


def _prompt(android: Android, prompt: Prompt) -> tuple[str, list[Row]]:
    match prompt.intent.action:
        case prompts.REQUEST_PERMISSIONS:
            return PERMISSION_CONTROLLER, _permission(android, prompt)
        case prompts.CREATE_DOCUMENT:
            save = _label("SAVE", "android:id/button1", click=partial(prompts.create, android, prompt))
            return DOCUMENTS_UI, [_label(prompts.suggested_name(prompt), "android:id/title"), save]
        case prompts.PICK_IMAGES:
            photos = [_photo(android, prompt, each) for each in prompts.offered(android, prompt)]
            return PHOTO_PICKER, [_label("Photos"), *_confirmation(android, prompt, "Done"), *photos]
        case _:
            files = [_file(android, prompt, each) for each in prompts.offered(android, prompt)]
            return DOCUMENTS_UI, [_label("Recent"), *_confirmation(android, prompt, "Select"), *files]


def _permission(android: Android, prompt: Prompt) -> list[Row]:
    name = prompts.next_permission(android, prompt)
    if name is None:
        return []
    ids = f"{PERMISSION_CONTROLLER}:id/permission"
    decide = partial(prompts.decide, android, prompt, name)
    return [
        _label(f"Allow {android.manifest.package} to {permissions.ASKED_FOR[name]}?", f"{ids}_message"),
        _label("Allow", f"{ids}_allow_button", click=partial(decide, allow=True)),
        _label("Don’t allow", f"{ids}_deny_button", click=partial(decide, allow=False)),
    ]


def _photo(android: Android, prompt: Prompt, photo: Document) -> Row:
    taken = datetime.fromtimestamp(photo.added_ms / 1000, UTC)
    several = prompts.allows_several(prompt)
    click = partial(_toggle, prompt, photo) if several else partial(prompts.pick, android, prompt, [photo])
    description = f"Photo taken on {taken:%b %-d, %Y %-I:%M %p}"
    return Row(photo.path, (), {"click": click}, description, photo.path in prompt.selected)


def _file(android: Android, prompt: Prompt, document: Document) -> Row:
    toggle = partial(_toggle, prompt, document)
    actions: dict[str, Action] = {
        "click": toggle if prompt.selected else partial(prompts.pick, android, prompt, [document])
    }
    if prompts.allows_several(prompt):
        actions["long_click"] = toggle
    return Row(document.path, [("android:id/title", document.name)], actions, selected=document.path in prompt.selected)


def _confirmation(android: Android, prompt: Prompt, text: str) -> list[Row]:
    by_path = {document.path: document for document in android.storage.documents}
    chosen = [by_path[path] for path in prompt.selected if path in by_path]
    return [_label(text, click=partial(prompts.pick, android, prompt, chosen))] if chosen else []


def _toggle(prompt: Prompt, document: Document) -> None:
    (prompt.selected.remove if document.path in prompt.selected else prompt.selected.append)(document.path)


def _laid_out(package: str, rows: Sequence[Row], size: tuple[int, int]) -> Window:
    root = Node(0, "android.widget.FrameLayout", (0, 0, *size), states=["enabled"])
    top = TOP_PX
    for row in rows:
        root.children.append(_node(f"{package}/{row.key}", row, top, size[0]))
        top = root.children[-1].bounds[3] + GAP_PX
    return Window(package, 0, root, size)


def _node(key: str, row: Row, top: int, width: int) -> Node:
    """A touch on a line falls through to its row."""
    left, right = GAP_PX, width - GAP_PX
    lines = [
        Node(
            zlib.crc32(f"{key}/{index}".encode(errors="replace")),
            "android.widget.TextView",
            (left, top + index * LINE_PX, right, top + (index + 1) * LINE_PX),
            text=text,
            resource_id=resource_id,
            states=["enabled"],
            actions=row.actions,
        )
        for index, (resource_id, text) in enumerate(row.lines)
    ]
    states = {"enabled": True, "clickable": "click" in row.actions, "selected": row.selected}
    return Node(
        zlib.crc32(key.encode(errors="replace")),
        "android.widget.FrameLayout",
        (left, top, right, top + max(len(lines), 1) * LINE_PX),
        description=row.description,
        states=[name for name, holds in states.items() if holds],
        children=lines,
        actions=row.actions,
    )
