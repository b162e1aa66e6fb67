"""The two directories outside shared storage that can be written: one for APKs, and the system's authorities."""

import hashlib
import posixpath
import shutil
from pathlib import Path

STAGING = "/data/local/tmp"
AUTHORITIES = "/apex/com.android.conscrypt/cacerts"


class SystemFiles:
    def __init__(self, directory: Path) -> None:
        shutil.rmtree(directory, ignore_errors=True)
        self.authorities = directory / "cacerts"
        self._directories = {STAGING: directory / "tmp", AUTHORITIES: self.authorities}
        for each in self._directories.values():
            each.mkdir(parents=True)

    def place(self, path: str) -> Path | None:
        """Where the file is, or would be. The name on the phone never becomes a path on the computer."""
        normal = posixpath.normpath(path)
        for on_phone, directory in self._directories.items():
            if normal.startswith(f"{on_phone}/"):
                return directory / hashlib.sha256(normal.encode(errors="replace")).hexdigest()
        return None
