"""A table of a profile: its keys are checked when it is read, and one that it lacks skips whoever asks for it."""

import difflib
from collections.abc import Callable
from typing import Any, Self

from dshm_e2e.phone.device import Unsupported


class BadValue(Exception):
    """Its text follows the key's name in an error."""


class BadKey(Exception):
    """Its text is the cause and the cure."""


def lacking(key: str) -> Unsupported:
    return Unsupported(f"the profile lacks {key}")


class Key[T]:
    def __init__(self, read: Callable[[Any], T], *, required: bool = False) -> None:
        self.read, self.required = read, required

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __get__(self, table: "Table", owner: type) -> T:
        table.require(self._name)
        value: T = table.values[self._name]
        return value


class Table:
    def __init__(self, given: object, path: str = "") -> None:
        if not isinstance(given, dict):
            raise BadValue("must be a table")
        self.given: dict[str, Any] = given
        self.values: dict[str, Any] = {}
        self._prefix = f"{path}." if path else ""
        declared = (each for kind in reversed(type(self).__mro__) for each in vars(kind).items())
        keys = {name: key for name, key in declared if isinstance(key, Key)}
        for name, value in given.items():
            if name not in keys:
                near = difflib.get_close_matches(name.lower(), keys, n=1)
                cure = f"Did you mean {near[0]}?" if near else f"The keys there are {', '.join(keys)}."
                raise BadKey(f"{self._prefix}{name} is not a known key. {cure}")
            self.values[name] = _read(keys[name].read, value, self._prefix + name)
        if missing := [name for name, key in keys.items() if key.required and name not in given]:
            raise BadKey(f"{self._prefix}{missing[0]} is missing. Add it.")

    def has(self, key: str) -> bool:
        """It may have dots. A switch that is off counts as left out."""
        name, _, rest = key.partition(".")
        value = self.values.get(name, False)
        return value is not False and (not rest or value.has(rest))

    def require(self, *keys: str) -> Self:
        for key in keys:
            if not self.has(key):
                raise lacking(self._prefix + key)
        return self


def _read(read: Callable[..., object], value: object, path: str) -> object:
    is_table = isinstance(read, type) and issubclass(read, Table)
    try:
        return read(value, path) if is_table else read(value)
    except BadValue as error:
        raise BadKey(f"{path} {error}, but it is {value!r:.80}.") from None
