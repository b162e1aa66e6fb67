"""What root may do to the files in the app's private directory: `stat` and `truncate`."""

import os
from pathlib import Path

from dshm_e2e.phone.embedded.shell.exits import ShellExit, unsupported
from dshm_e2e.phone.embedded.system.android import Android


def run(android: Android, words: list[str]) -> str:
    match words:
        case ["stat", "-c", "%s", path]:
            return f"{_find(android, 'stat', path).stat().st_size}\n"
        case ["truncate", "-s", size, path] if size.isdecimal():
            os.truncate(_find(android, "truncate", path), int(size))
            return ""
    raise unsupported(*words)


def _find(android: Android, program: str, path: str) -> Path:
    file = (android.data / path.removeprefix(f"/data/data/{android.manifest.package}/")).resolve()
    if not file.is_relative_to(android.data.resolve()) or not file.is_file():
        raise ShellExit(1, f"{program}: {path}: No such file or directory")
    return file
