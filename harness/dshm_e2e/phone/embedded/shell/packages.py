"""The programs that act on the app and its process: `pm`, `am`, `pidof` and `kill`."""

from dshm_e2e.phone.embedded.shell.exits import ShellExit, unsupported
from dshm_e2e.phone.embedded.system.android import Android
from dshm_e2e.phone.embedded.system.exceptions import JavaException

EXCEPTION = 255


def pm(android: Android, words: list[str]) -> str:
    package = android.manifest.package
    apk = f"/data/app/{package}/base.apk"
    match words:
        case ["clear" | "path" | "grant" | "revoke", name, *_] if name != package:
            raise ShellExit(1, f"Failed: package {name} is not installed")
        case ["clear", _]:
            android.clear_data()
            return "Success\n"
        case ["path", _]:
            return f"package:{apk}\n"
        case ["install", "-r", path] if path == apk:
            android.update_app()
            return "Success\n"
        case ["grant" | "revoke" as verb, _, permission]:
            try:
                (android.permissions.grant if verb == "grant" else android.revoke)(permission)
            except JavaException as thrown:
                problem = f"Exception occurred while executing '{verb}':\n{thrown.java_class}: {thrown}"
                raise ShellExit(EXCEPTION, problem) from None
            return ""
    raise unsupported("pm", *words)


def am(android: Android, words: list[str]) -> str:
    match words:
        case ["force-stop" | "kill", name] if name != android.manifest.package:
            raise ShellExit(1, f"Failed: package {name} is not installed")
        case ["force-stop", _]:
            android.force_stop("from pid 0")
            return ""
        case ["kill", _]:
            if not (android.limits.visible or android.services.any_foreground):
                android.app.kill("kill background")
            return ""
        case ["get-started-user-state", "0"]:
            return "RUNNING_LOCKED\n" if android.locked else "RUNNING_UNLOCKED\n"
    raise unsupported("am", *words)


def pidof(android: Android, words: list[str]) -> str:
    if words != [android.manifest.package] or android.app.process is None:
        raise ShellExit(1)
    return f"{android.app.process.pid}\n"


def kill(android: Android, words: list[str], *, privileged: bool = False) -> str:
    """The app's is the only process that this shell can see."""
    match words:
        case ["-9" | "-KILL", pid]:
            if android.app.process is None or pid != str(android.app.process.pid):
                raise ShellExit(1, f"kill: {pid}: No such process")
            if not privileged:
                raise ShellExit(1, f"kill: {pid}: Operation not permitted")
            android.app.kill()
            return ""
    raise unsupported("kill", *words)
