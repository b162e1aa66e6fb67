"""The system's own screens, as columns of rows that carry the real screens' packages, texts and ids."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import UTC, datetime
from functools import partial

from dshm_e2e.phone.embedded.screen.nodes import GestureHandler, ViewNode, Window
from dshm_e2e.phone.embedded.system import dialogs, permissions
from dshm_e2e.phone.embedded.system.activities import SystemDialog
from dshm_e2e.phone.embedded.system.android import Android
from dshm_e2e.phone.embedded.system.notifications import NotificationRecord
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
class ScreenRow:
    key: str
    """Keeps an element's id the same from one look to the next."""
    lines: Sequence[tuple[str | None, str]] = ()
    """Resource ids with their texts."""
    actions: dict[str, GestureHandler] = field(default_factory=dict)
    description: str | None = None
    selected: bool = False


def window(android: Android) -> Window | None:
    """None while the app is on top."""
    dialog = android.task.dialog
    if android.locked:
        package, rows = SYSTEM_UI, [_label("Enter PIN", f"{SYSTEM_UI}:id/keyguard_message_area")]
    elif android.shade.open:
        package, rows = SYSTEM_UI, _shade(android)
    elif not android.task.in_front:
        package, rows = LAUNCHER, [_label(android.manifest.package, click=android.open_app)]
    elif dialog is None:
        return None
    else:
        package, rows = _dialog(android, dialog)
    return _laid_out(package, rows, android.settings.size_px)


def _label(text: str, resource_id: str | None = None, **actions: GestureHandler) -> ScreenRow:
    return ScreenRow(text, [(resource_id, text)], actions)


def _shade(android: Android) -> list[ScreenRow]:
    posts = sorted(android.shade.showing.values(), key=lambda post: -post.post_time_ms)
    return [_notification(android, post) for post in posts] or [_label("No notifications")]


def _notification(android: Android, post: NotificationRecord) -> ScreenRow:
    shown = post.notification
    return ScreenRow(
        post.key,
        [("android:id/title", shown.title or ""), ("android:id/text", shown.text or "")],
        {
            "click": partial(android.tap_notification, shown.slot),
            "swipe": partial(android.dismiss_notification, shown.slot),
        },
    )


def _dialog(android: Android, dialog: SystemDialog) -> tuple[str, list[ScreenRow]]:
    match dialog.intent.action:
        case dialogs.REQUEST_PERMISSIONS:
            return PERMISSION_CONTROLLER, _permission(android, dialog)
        case dialogs.CREATE_DOCUMENT:
            save = _label("SAVE", "android:id/button1", click=partial(dialogs.create, android, dialog))
            return DOCUMENTS_UI, [_label(dialogs.suggested_name(dialog), "android:id/title"), save]
        case dialogs.PICK_IMAGES:
            photos = [_photo(android, dialog, each) for each in dialogs.offered(android, dialog)]
            return PHOTO_PICKER, [_label("Photos"), *_confirmation(android, dialog, "Done"), *photos]
        case _:
            files = [_file(android, dialog, each) for each in dialogs.offered(android, dialog)]
            return DOCUMENTS_UI, [_label("Recent"), *_confirmation(android, dialog, "Select"), *files]


def _permission(android: Android, dialog: SystemDialog) -> list[ScreenRow]:
    name = dialogs.next_permission(android, dialog)
    if name is None:
        return []
    ids = f"{PERMISSION_CONTROLLER}:id/permission"
    decide = partial(dialogs.decide, android, dialog, name)
    return [
        _label(f"Allow {android.manifest.package} to {permissions.ASKED_FOR[name]}?", f"{ids}_message"),
        _label("Allow", f"{ids}_allow_button", click=partial(decide, allow=True)),
        _label("Don’t allow", f"{ids}_deny_button", click=partial(decide, allow=False)),
    ]


def _photo(android: Android, dialog: SystemDialog, photo: Document) -> ScreenRow:
    taken = datetime.fromtimestamp(photo.added_ms / 1000, UTC)
    several = dialogs.allows_several(dialog)
    click = partial(_toggle, dialog, photo) if several else partial(dialogs.pick, android, dialog, [photo])
    description = f"Photo taken on {taken:%b %-d, %Y %-I:%M %p}"
    return ScreenRow(photo.path, (), {"click": click}, description, photo.path in dialog.selected)


def _file(android: Android, dialog: SystemDialog, document: Document) -> ScreenRow:
    toggle = partial(_toggle, dialog, document)
    actions: dict[str, GestureHandler] = {
        "click": toggle if dialog.selected else partial(dialogs.pick, android, dialog, [document])
    }
    if dialogs.allows_several(dialog):
        actions["long_click"] = toggle
    return ScreenRow(
        document.path, [("android:id/title", document.name)], actions, selected=document.path in dialog.selected
    )


def _confirmation(android: Android, dialog: SystemDialog, text: str) -> list[ScreenRow]:
    by_path = {document.path: document for document in android.storage.documents}
    chosen = [by_path[path] for path in dialog.selected if path in by_path]
    return [_label(text, click=partial(dialogs.pick, android, dialog, chosen))] if chosen else []


def _toggle(dialog: SystemDialog, document: Document) -> None:
    (dialog.selected.remove if document.path in dialog.selected else dialog.selected.append)(document.path)


def _laid_out(package: str, rows: Sequence[ScreenRow], size: tuple[int, int]) -> Window:
    root = ViewNode(0, "android.widget.FrameLayout", (0, 0, *size), states=["enabled"])
    top = TOP_PX
    for row in rows:
        root.children.append(_node(f"{package}/{row.key}", row, top, size[0]))
        top = root.children[-1].bounds[3] + GAP_PX
    return Window(package, 0, root, size)


def _node(key: str, row: ScreenRow, top: int, width: int) -> ViewNode:
    """A touch on a line falls through to its row."""
    left, right = GAP_PX, width - GAP_PX
    lines = [
        ViewNode(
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
    return ViewNode(
        zlib.crc32(key.encode(errors="replace")),
        "android.widget.FrameLayout",
        (left, top, right, top + max(len(lines), 1) * LINE_PX),
        description=row.description,
        states=[name for name, holds in states.items() if holds],
        children=lines,
        actions=row.actions,
    )
