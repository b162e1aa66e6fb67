"""The programs that act on the app and its process."""

from dshm_e2e.phone.embedded.shell.exits import EXCEPTION, ShellExit
from dshm_e2e.phone.embedded.system.android import Android
from dshm_e2e.phone.embedded.system.exceptions import JavaException

PROGRAMS = ("pm", "am", "pidof", "kill", "run-as")


def run(android: Android, words: list[str]) -> str | None:
    package = android.manifest.package
    apk = f"/data/app/{package}/base.apk"
    match words:
        case ["pm" | "am", "clear" | "path" | "grant" | "revoke" | "force-stop" | "kill", name, *_] if name != package:
            raise ShellExit(1, f"Failed: package {name} is not installed")
        case ["pm", "clear", _]:
            android.clear_data()
            return "Success\n"
        case ["pm", "path", _]:
            return f"package:{apk}\n"
        case ["pm", "install", "-r", path] if path == apk:
            android.update_app()
            return "Success\n"
        case ["pm", "grant" | "revoke" as verb, _, permission]:
            try:
                (android.permissions.grant if verb == "grant" else android.revoke)(permission)
            except JavaException as thrown:
                problem = f"Exception occurred while executing '{verb}':\n{thrown.java_class}: {thrown}"
                raise ShellExit(EXCEPTION, problem) from None
        case ["am", "force-stop", _]:
            android.force_stop("from pid 0")
        case ["am", "kill", _]:
            if not android.in_foreground:
                android.app.kill("kill background")
        case ["am", "get-started-user-state", "0"]:
            return "RUNNING_LOCKED\n" if android.locked else "RUNNING_UNLOCKED\n"
        case ["pidof", *names]:
            if names != [package] or android.app.process is None:
                raise ShellExit(1)
            return f"{android.app.process.pid}\n"
        case [*user, "kill", "-9" | "-KILL", pid] if user in ([], ["su", "0"]) or (
            user == ["run-as", package] and android.manifest.debuggable
        ):
            # The app's is the only process that this shell can see.
            if android.app.process is None or pid != str(android.app.process.pid):
                raise ShellExit(1, f"kill: {pid}: No such process")
            if not user:
                raise ShellExit(1, f"kill: {pid}: Operation not permitted")
            android.app.kill()
        case _:
            return None
    return ""
