"""Splits a command line and runs the program that it names."""

import shlex
from collections.abc import Callable

from dshm_e2e.phone.embedded.shell import dumpsys, files, packages, preferences, private_files
from dshm_e2e.phone.embedded.shell.exits import NOT_FOUND, USAGE, ShellExit, unsupported
from dshm_e2e.phone.embedded.system.android import Android

PROPERTIES = {
    "ro.build.version.sdk": "36",
    "ro.build.version.release": "16",
    "ro.product.model": "Embedded phone",
    "sys.boot_completed": "1",
}
PROGRAMS: dict[str, Callable[[Android, list[str]], str]] = {
    "am": packages.am,
    "cmd": preferences.cmd,
    "content": files.content,
    "dumpsys": dumpsys.dumpsys,
    "kill": packages.kill,
    "locksettings": preferences.locksettings,
    "pidof": packages.pidof,
    "pm": packages.pm,
    "rm": files.rm,
    "settings": preferences.settings,
}


def run(android: Android, line: str) -> str:
    """Returns what the program printed, or raises its `ShellExit`. There are no pipes, variables or globs."""
    try:
        words = shlex.split(line)
    except ValueError as error:
        raise ShellExit(USAGE, f"/system/bin/sh: syntax error: {error}") from None
    try:
        return _run(android, words)
    finally:
        android.publish()


def _run(android: Android, words: list[str]) -> str:
    match words:
        case [program, *rest] if program in PROGRAMS:
            return PROGRAMS[program](android, rest)
        case ["su", "0", "kill", *rest]:
            return packages.kill(android, rest, privileged=True)
        case ["run-as", package, "kill", *rest] if package == android.manifest.package and android.manifest.debuggable:
            return packages.kill(android, rest, privileged=True)
        case ["su", "0", "stat" | "truncate", *_]:
            return private_files.run(android, words[2:])
        case ["su", "0", *rest]:
            return _run(android, rest)
        case ["logcat", *rest]:
            return _logcat(android, rest)
        case ["getprop", name]:
            return f"{PROPERTIES.get(name, '')}\n"
        case ["date", "+%s.%N"]:
            return "{}.{:09}\n".format(*divmod(android.clock.epoch_ns(), 10**9))
        case ["cat", "/proc/sys/kernel/random/boot_id"]:
            return f"{android.boot_id}\n"
        case ["input", "keyevent", "KEYCODE_WAKEUP"] | ["wm", "dismiss-keyguard"]:
            # The screen never sleeps, and the only keyguard is the PIN at boot.
            return ""
        case ["su" | "run-as" | "getprop" | "date" | "cat" | "input" | "wm", *_]:
            raise unsupported(*words)
    raise ShellExit(NOT_FOUND, f"/system/bin/sh: {''.join(words[:1])}: inaccessible or not found")


def _logcat(android: Android, words: list[str]) -> str:
    match words:
        case ["-c"]:
            android.log.lines.clear()
            return ""
        case ["-G", _]:
            # The buffer already holds more than the largest that a phone allows.
            return ""
        case ["-d"] | ["-d", "-v", "threadtime"] | ["-d", "-v", "threadtime", "-v", "epoch"]:
            lines = (f"{line.threadtime(epoch='epoch' in words)}\n" for line in android.log.lines)
            return "".join(["--------- beginning of main\n", *lines])
    raise unsupported("logcat", *words)
