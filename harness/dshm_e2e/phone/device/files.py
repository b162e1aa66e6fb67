"""Putting photos and files on the phone, and choosing them in Android's pickers."""

import re
from pathlib import PurePosixPath

from dshm_e2e.core import Broken, until
from dshm_e2e.phone.device.locator import Locator
from dshm_e2e.phone.device.screen import Screen
from dshm_e2e.phone.device.session import Session

FOLDER = "dshm-e2e"
PHOTOS = f"/sdcard/Pictures/{FOLDER}"
DOWNLOADS = f"/sdcard/Download/{FOLDER}"
PHOTO_SUFFIXES = {".heic", ".heif", ".jpg", ".jpeg", ".png", ".webp", ".gif", ".avif", ".bmp"}

PHOTO_PICKER = Locator.package(
    "com.google.android.photopicker",
    "com.android.photopicker",
    "com.google.android.providers.media.module",
    "com.android.providers.media.module",
)
DOCUMENT_PICKER = Locator.package("com.google.android.documentsui", "com.android.documentsui")
PHOTO = Locator.description_prefix("Photo taken on")
PHOTOS_CHOSEN = Locator.text("Done", "Add") | Locator.prefix("Add (")
DOCUMENTS_CHOSEN = Locator.text("Select", "SELECT")


class Files:
    def __init__(self, session: Session, screen: Screen) -> None:
        self._session = session
        self._screen = screen
        self._newest_first: list[str] = []

    def push(self, name: str, content: bytes) -> None:
        """Returns once the pickers can offer it. Whether it is a photo goes by its suffix, as on Android."""
        if name.startswith(".") or not re.fullmatch(r"[^/\\\x00-\x1f\"*:<>?|]+", name):
            raise ValueError(f"Android's shared storage does not show a file named {name!r}")
        if name in self._newest_first:
            raise ValueError(f"{name!r} is on the phone already; give this file another name")
        path = f"{PHOTOS if _is_photo(name) else DOWNLOADS}/{name}"
        self._session.push(path, content)
        until(f"{name!r} in the phone's media index", self._indexed, lambda names: name in names, error=Broken)
        self._newest_first.insert(0, name)

    def pick(self, *names: str) -> None:
        """Chooses pushed files in whichever picker the app has opened."""
        if not names or not set(names) <= set(self._newest_first):
            raise ValueError(f"Only pushed files can be picked: asked for {names}, pushed {self._newest_first}")
        self._screen.find(PHOTO_PICKER | DOCUMENT_PICKER)
        if self._screen.shows(PHOTO_PICKER):
            self._pick_photos(names)
        else:
            self._pick_documents(names)
        self._screen.wait_until_gone(PHOTO_PICKER | DOCUMENT_PICKER, error=Broken)

    def reset(self) -> None:
        self._session.shell("rm", "-rf", PHOTOS, DOWNLOADS)
        until("the pushed files to leave the media index", self._indexed, lambda names: not names, error=Broken)
        self._newest_first = []

    def _pick_photos(self, names: tuple[str, ...]) -> None:
        """This picker shows no names, only the photos, newest first."""
        photos = [name for name in self._newest_first if _is_photo(name)]
        if others := [name for name in names if name not in photos]:
            raise Broken(f"The photo picker is open, and it does not offer {others}")
        for name in names:
            self._screen.tap(PHOTO, index=photos.index(name), error=Broken)

        # Where only one photo may be chosen, the tap has closed the picker.
        def is_closed_or_ready() -> bool:
            return not self._screen.shows(PHOTO_PICKER) or self._screen.shows(PHOTOS_CHOSEN)

        until("the photo picker to take the choice", is_closed_or_ready, error=Broken)
        if self._screen.shows(PHOTO_PICKER):
            self._screen.tap(PHOTOS_CHOSEN, error=Broken)

    def _pick_documents(self, names: tuple[str, ...]) -> None:
        # A grid of pictures has the names only in its descriptions.
        first, *others = (Locator.text(name) | Locator.description_prefix(f"{name},") for name in names)
        if not others:
            self._screen.tap(first, error=Broken)
            return
        self._screen.long_press(first, error=Broken)
        for document in [*others, DOCUMENTS_CHOSEN]:
            self._screen.tap(document, error=Broken)

    def _indexed(self) -> list[str]:
        query = ["--uri", "content://media/external/file", "--projection", "_data"]
        rows = self._session.shell("content", "query", *query, "--where", f"_data LIKE '%/{FOLDER}/%'")
        return re.findall(rf"^Row: \d+ _data=.*/{FOLDER}/(.+?)\r?$", rows, re.MULTILINE)


def _is_photo(name: str) -> bool:
    return PurePosixPath(name).suffix.lower() in PHOTO_SUFFIXES
