"""Hides secrets in text that is about to be shown or attached to a report.

It goes by their shape, since the programs under test, and Appium, log secrets that the harness has never been told.
"""

import re
from collections.abc import Callable
from typing import Any

MASK = "[masked]"

_SECRET = re.compile(
    r"""
    # A token is 43 base64url characters. Only one in 10^9 lacks a capital, which sets it apart from a test's name.
      (?:(?<![\w-])|(?<=\\[nrt]))(?=[\w-]{0,42}[A-Z])[\w-]{43}(?![\w-])
    # A bot's token, after its numeric id.
    | (?<=\d{6}:)[\w-]{35}(?![\w-])
    | (?<=dshm1:)[\w-]{16,}
    | (?<=[?&]token=)[\w.~%-]+
    | (?<=://)[^\s/:@"\\]+:[^\s/@"\\]+(?=@)
    | (?<=Bearer\ )[\w.~-]{16,}
    | (?<=Basic\ )[\w+/]{16,}=*
    | (?<=PRIVATE\ KEY-----)[\w+/=\s\\]+(?=-----END)
    """,
    re.VERBOSE | re.ASCII,
)
# The value of a capability such as `keystorePassword` or a cloud's `accessKey`, as KEY=VALUE or in JSON.
_NAMED_SECRET = re.compile(
    r"""((?:password|access_?key|api_?key|secret)(?:=|\\*": ?\\*"))[^\s"'\\&<]+""", re.IGNORECASE
)


def mask(text: str) -> str:
    return _NAMED_SECRET.sub(rf"\1{MASK}", _SECRET.sub(MASK, text))


def mask_within(value: Any, hide: Callable[[str], str] = mask, name: str = "") -> Any:
    """Every text in nested lists and dicts. Masking their JSON instead could cut an escape such as `\\n` in two."""
    if isinstance(value, dict):
        return {mask_within(key, hide): mask_within(each, hide, f"{key}=") for key, each in value.items()}
    if type(value) in (list, tuple):
        return type(value)(mask_within(each, hide) for each in value)
    return hide(name + value).removeprefix(hide(name)) if isinstance(value, str) else value
