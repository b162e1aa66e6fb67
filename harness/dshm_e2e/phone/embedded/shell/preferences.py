"""The programs that change the owner's settings."""

import re

from dshm_e2e.phone.embedded.shell.exits import EXCEPTION, USAGE, ShellExit
from dshm_e2e.phone.embedded.system.android import Android
from dshm_e2e.phone.embedded.system.settings import FONT_SCALE

PROGRAMS = ("settings", "cmd", "locksettings")
SHORTEST_PIN = 4
_LOCALE = re.compile(r"[a-z]{2}(-[A-Z]{2})?")
_DIGITS = re.compile(r"[0-9]+")


def run(android: Android, words: list[str]) -> str | None:
    settings, tables = android.shared.settings, android.shared.settings.tables
    match words:
        case ["settings", "get", table, key] if table in tables:
            return f"{settings.values(android.shared.radios).get(f'{table}/{key}', 'null')}\n"
        case ["settings", "put", "system", "font_scale", value] if not FONT_SCALE.fullmatch(value):
            raise ShellExit(USAGE, f"Invalid font_scale {value}: give a number such as 1.3")
        case ["settings", "put", table, key, value] if table in tables:
            tables[table][key] = value
        case ["settings", "delete", table, key] if table in tables:
            return f"Deleted {int(tables[table].pop(key, None) is not None)} rows\n"
        case ["appops", "set", package, "WRITE_SETTINGS", "allow" | "deny" | "default" as mode] if (
            package in android.apps
        ):
            android.apps[package].permissions.may_write_settings = mode == "allow"
        case ["cmd", "uimode", "night", "yes" | "no" as choice]:
            settings.night = choice == "yes"
            return f"Night mode: {choice}\n"
        case ["cmd", "statusbar", "collapse" | "expand-notifications" as move]:
            android.shared.shade.open = move != "collapse"
        case ["cmd", "alarm", "set-time", epoch_ms] if _DIGITS.fullmatch(epoch_ms):
            android.shared.clock.set_epoch_ms(int(epoch_ms))
        case ["cmd", "locale", "set-app-locales", package, "--locales", tag] if package in android.apps:
            if tag and not _LOCALE.fullmatch(tag):
                raise ShellExit(USAGE, f"Invalid locale {tag}: give one tag such as ru-RU")
            android.apps[package].locale = tag or None
        case ["locksettings", "set-pin", pin]:
            if settings.pin:
                raise ShellExit(EXCEPTION, "Old password '' didn't match")
            if not _DIGITS.fullmatch(pin) or len(pin) < SHORTEST_PIN:
                raise ShellExit(1, f"A PIN has at least {SHORTEST_PIN} digits")
            settings.pin = pin
            return f"Pin set to '{pin}'\n"
        case ["locksettings", "clear", "--old", old]:
            if old != settings.pin:
                raise ShellExit(EXCEPTION, f"Old password '{old}' didn't match")
            settings.pin = None
            return "Lock credential cleared\n"
        case _:
            return None
    return ""
