"""The programs that change the owner's settings: `settings`, `cmd` and `locksettings`."""

import re

from dshm_e2e.phone.embedded.shell.exits import USAGE, ShellExit, unsupported
from dshm_e2e.phone.embedded.system.android import Android

_LOCALE = re.compile(r"[a-z]{2}(-[A-Z]{2})?")
_SCALE = re.compile(r"[1-9](\.[0-9]+)?|0\.[1-9][0-9]*")
_DIGITS = re.compile(r"[0-9]+")
SHORTEST_PIN = 4


def settings(android: Android, words: list[str]) -> str:
    tables = android.settings.tables
    match words:
        case ["get", table, key] if table in tables:
            return f"{tables[table].get(key, 'null')}\n"
        case ["put", "system", "font_scale", value] if not _SCALE.fullmatch(value):
            raise ShellExit(USAGE, f"Invalid font_scale {value}: give a number such as 1.3")
        case ["put", table, key, value] if table in tables:
            tables[table][key] = value
            return ""
        case ["delete", table, key] if table in tables:
            return f"Deleted {int(tables[table].pop(key, None) is not None)} rows\n"
    raise unsupported("settings", *words)


def cmd(android: Android, words: list[str]) -> str:
    match words:
        case ["uimode", "night", "yes" | "no" as choice]:
            android.settings.night = choice == "yes"
            return f"Night mode: {choice}\n"
        case ["statusbar", "collapse" | "expand-notifications" as move]:
            android.shade.open = move != "collapse"
        case ["alarm", "set-time", epoch_ms] if _DIGITS.fullmatch(epoch_ms):
            android.clock.set_epoch_ms(int(epoch_ms))
        case ["locale", "set-app-locales", package, "--locales", tag] if package == android.manifest.package:
            if tag and not _LOCALE.fullmatch(tag):
                raise ShellExit(USAGE, f"Invalid locale {tag}: give one tag such as ru-RU")
            android.settings.app_locale = tag or None
        case _:
            raise unsupported("cmd", *words)
    return ""


def locksettings(android: Android, words: list[str]) -> str:
    match words:
        case ["set-pin", pin]:
            _check_old(android, None)
            if not _DIGITS.fullmatch(pin) or len(pin) < SHORTEST_PIN:
                raise ShellExit(1, f"A PIN has at least {SHORTEST_PIN} digits")
            android.settings.pin = pin
            return f"Pin set to '{pin}'\n"
        case ["clear", "--old", old]:
            _check_old(android, old)
            android.settings.pin = None
            return "Lock credential cleared\n"
    raise unsupported("locksettings", *words)


def _check_old(android: Android, old: str | None) -> None:
    if old != android.settings.pin:
        raise ShellExit(255, f"Old password '{old or ''}' didn't match")
