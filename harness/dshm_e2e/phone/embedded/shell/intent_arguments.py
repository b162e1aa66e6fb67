"""The options by which `am` is given an intent."""

import re
from collections.abc import Callable, Collection
from typing import Any

from pydantic import JsonValue

from dshm_e2e.phone.embedded.shell.exits import USAGE, ShellExit
from dshm_e2e.phone.embedded.system import exceptions, intents
from dshm_e2e.phone.embedded.system.intents import Intent

FIELDS = {"-a": "action", "-d": "data", "-t": "type", "-p": "package"}
FLAGS = {
    "--grant-read-uri-permission": 0x1,
    "--grant-write-uri-permission": 0x2,
    "--include-stopped-packages": intents.INCLUDE_STOPPED_PACKAGES,
    "--activity-clear-task": intents.CLEAR_TASK,
    "--activity-clear-top": intents.CLEAR_TOP,
    "--activity-exclude-from-recents": 0x800000,
    "--activity-multiple-task": intents.MULTIPLE_TASK,
    "--activity-no-animation": 0x10000,
    "--activity-no-history": intents.NO_HISTORY,
    "--activity-reorder-to-front": intents.REORDER_TO_FRONT,
    "--activity-reset-task-if-needed": intents.RESET_TASK_IF_NEEDED,
    "--activity-single-top": intents.SINGLE_TOP,
    "--receiver-foreground": 0x10000000,
    "--receiver-include-background": intents.RECEIVER_INCLUDE_BACKGROUND,
    "--receiver-registered-only": intents.RECEIVER_REGISTERED_ONLY,
}


def _whole(bits: int) -> Callable[[str], int]:
    def parse(text: str) -> int:
        if not -(1 << bits - 1) <= (number := int(text, 0)) < 1 << bits - 1:
            raise ValueError(text)
        return number

    return parse


def _boolean(text: str) -> bool:
    return text.lower() in ("true", "t") or (text.lower() not in ("false", "f") and int(text, 0) != 0)


def _decimal(text: str) -> str:
    """Stays text, since JSON has no infinity."""
    return repr(float(text)).replace("inf", "Infinity").replace("nan", "NaN")


_SCALARS: dict[str, tuple[str, Callable[[str], JsonValue]]] = {
    "s": ("string", str),
    "z": ("boolean", _boolean),
    "i": ("int", _whole(32)),
    "l": ("long", _whole(64)),
    "f": ("float", _decimal),
    "d": ("double", _decimal),
    "u": ("uri", str),
    "cn": ("component", str),
}
_EXTRA = re.compile(r"-e|--e(?P<scalar>[szilfdu]|cn)|--e(?P<item>[silfd])(?P<many>al?)")


def parse(words: list[str], switches: Collection[str] = ()) -> tuple[Intent, set[str]]:
    """Also returns those of the command's own `switches` that were given."""
    fields: dict[str, Any] = {"flags": 0, "categories": (), "extras": {}, "extra_types": {}}
    given, rest = set(), list(words)

    def argument(option: str) -> str:
        if not rest:
            raise exceptions.illegal_argument(f'Argument expected after "{option}"')
        return rest.pop(0)

    while rest:
        if (word := rest.pop(0)) in switches:
            given.add(word)
        elif word in FIELDS:
            fields[FIELDS[word]] = argument(word)
        elif word in FLAGS:
            fields["flags"] |= FLAGS[word]
        elif word == "-c":
            fields["categories"] += (argument(word),)
        elif word == "-n":
            fields |= _component(argument(word))
        elif word == "-f":
            fields["flags"] = _converted(_whole(32), argument(word))
        elif word == "--esn":
            fields["extras"][argument(word)] = None
        elif extra := _EXTRA.fullmatch(word):
            name, text = argument(word), argument(word)
            fields["extra_types"][name], fields["extras"][name] = _extra(extra, text)
        elif word == "--user" and rest[:1] in (["0"], ["current"], ["all"]):
            rest.pop(0)
        elif word.startswith("-") or rest:
            raise ShellExit(USAGE, f"The embedded phone does not know `{word}` in an intent")
        else:
            fields = _base(word) | {name: value for name, value in fields.items() if value != ()}
    if not (intent := Intent(**fields)).names_anything:
        raise exceptions.illegal_argument("No intent supplied")
    return intent, given


def _base(word: str) -> dict[str, Any]:
    if word.startswith(("intent:", "android-app:")):
        raise ShellExit(USAGE, "The embedded phone does not read an intent from a URI. Use -a, -d and -n.")
    if ":" in word:
        return {"action": intents.VIEW, "data": word}
    named = _component(word) if "/" in word else {"package": word}
    return {"action": intents.MAIN, "categories": (intents.LAUNCHER,), **named}


def _component(text: str) -> dict[str, str]:
    package, _, name = text.partition("/")
    if not name:
        raise exceptions.illegal_argument(f"Bad component name: {text}")
    return {"package": package, "component": package + name if name.startswith(".") else name}


def _extra(option: re.Match[str], text: str) -> tuple[str, JsonValue]:
    kind, convert = _SCALARS[option["scalar"] or option["item"] or "s"]
    if kind == "component":
        _component(text)
    if not option["many"]:
        return kind, _converted(convert, text)
    items = [_converted(convert, item) for item in re.split(r"(?<!\\),", text)]
    return f"{kind} {'array' if option['many'] == 'a' else 'list'}", items


def _converted(convert: Callable[[str], JsonValue], text: str) -> JsonValue:
    try:
        return convert(text)
    except ValueError:
        raise exceptions.JavaException("java.lang.NumberFormatException", f'For input string: "{text}"') from None
