"""Reads the values of a profile, and says what a bad one should be."""

import contextlib
import functools
import json
import operator
import re
import shlex
from collections.abc import Callable
from typing import Any

from lxml import etree

from dshm_e2e.mobile.profile.table import BadValue
from dshm_e2e.phone.device import Locator
from dshm_e2e.phone.device.locator import literal


def text(value: object) -> str:
    if not (isinstance(value, str) and value.strip()):
        raise BadValue("must be some text in quotes")
    return value


def names(value: Any) -> list[str]:
    """One text counts as a list of one."""
    given = value if isinstance(value, list) else [value]
    if not (given and all(isinstance(each, str) and each for each in given)):
        raise BadValue("must have some text in quotes, or a list of such texts")
    return given


def names_or_all(value: object) -> list[str] | bool:
    if isinstance(value, bool):
        return value
    return [] if value == [] else names(value)


def number(value: object) -> int:
    if type(value) is not int:
        raise BadValue("must be a whole number, without quotes")
    return value


def switch(value: object) -> bool:
    if not isinstance(value, bool):
        raise BadValue("must be true or false, without quotes")
    return value


def shaped(shape: str, example: str) -> Callable[[object], str]:
    def read(value: object) -> str:
        if not (isinstance(value, str) and re.fullmatch(shape, value)):
            raise BadValue(f"must be {example}")
        return value

    return read


def pattern(value: object) -> re.Pattern[str]:
    try:
        return re.compile(text(value))
    except re.error as error:
        raise BadValue(f"must be a regular expression ({error})") from None


def pattern_with_group(value: object) -> re.Pattern[str]:
    if (compiled := pattern(value)).groups != 1:
        raise BadValue("must be a regular expression with one group in round brackets")
    return compiled


def command(value: object) -> list[str]:
    with contextlib.suppress(ValueError):
        if words := names(value) if isinstance(value, list) else shlex.split(text(value)):
            return words
    raise BadValue("must name a program, and close every quote")


def settings(value: object) -> dict[str, Any]:
    with contextlib.suppress(TypeError, ValueError):
        if isinstance(value, dict) and json.dumps(value, allow_nan=False):
            return value
    raise BadValue("must be a table of what JSON can hold")


def words(value: object) -> dict[str, str]:
    if not (isinstance(value, dict) and all(isinstance(each, str) and each for each in value.values())):
        raise BadValue('must be a table of texts, such as "Save" = "Keep", with quotes on both sides')
    if any(theirs.count("{}") > ours.count("{}") for ours, theirs in value.items()):
        raise BadValue("must have no more {} on the right of a line than on its left")
    return value


def _by_id(*ids: str) -> Locator:
    """With or without its package. A test tag that Compose shows as an id has none."""
    tests = (f"@resource-id={each} or substring-after(@resource-id, ':id/')={each}" for each in map(literal, ids))
    return Locator(f"id {' or '.join(map(repr, ids))}", " or ".join(tests))


def _by_xpath(*paths: str) -> Locator:
    """As a condition on one view, so that it can be joined with other locators."""
    union = " | ".join(paths)
    with contextlib.suppress(etree.XPathError, ValueError):
        if all(path.lstrip("( ").startswith("/") for path in paths) and isinstance(
            etree.Element("hierarchy").xpath(union), list
        ):
            return Locator(f"XPath {union}", f"count(. | {union}) = count({union})")
    raise BadValue("must have an XPath 1.0 that starts with / and selects views")


_LOCATORS: dict[str, Callable[..., Locator]] = {
    "id": _by_id,
    "description": Locator.description,
    "text": Locator.text,
    "prefix": Locator.prefix,
    "xpath": _by_xpath,
}


def locator(value: object) -> Locator:
    if not (isinstance(value, dict) and value and value.keys() <= _LOCATORS.keys()):
        raise BadValue(f'must be a table such as {{ text = "Send" }}, with any of {", ".join(_LOCATORS)}')
    return functools.reduce(operator.or_, (_LOCATORS[kind](*names(each)) for kind, each in value.items()))
