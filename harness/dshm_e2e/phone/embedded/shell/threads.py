"""`ps`, for the states of one process's threads."""

from dshm_e2e.core import platforms
from dshm_e2e.phone.embedded.system.android import Android

PROGRAMS = ("ps",)


def run(android: Android, words: list[str]) -> str | None:
    match words:
        case ["ps", "-T", "-o", "S", "-p", pid] if pid.isdecimal():
            is_an_app = any(app.process.handle and app.process.handle.pid == int(pid) for app in android.apps.values())
            return "".join(f"{line}\n" for line in ["S", *(platforms.thread_states(int(pid)) if is_an_app else ())])
    return None
