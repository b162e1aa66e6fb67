"""Reads a request's URL strictly, so that no proxy on the way can take it for another."""

import re
from dataclasses import dataclass
from urllib.parse import parse_qsl, unquote

from dshm_plugin.errors import ApiError
from dshm_plugin.wire.text import is_segment

MAX_LENGTH = 2048
MAX_OUTCOMES_LENGTH = 7200
_SHAPE = re.compile(r"/v1/([A-Za-z0-9._~!$&'()*+,;=:@/%\[\]|-]*)(?:\?([!$-~]*))?")
_BAD_ESCAPE = re.compile("%(?![0-9A-Fa-f]{2})")


@dataclass(frozen=True)
class Target:
    """`segments` are decoded, and follow `/v1`."""

    segments: tuple[str, ...]
    query: tuple[tuple[str, str], ...]

    def all(self, key: str) -> list[str]:
        return [value for name, value in self.query if name == key]

    def one(self, key: str) -> str | None:
        return next(iter(self.all(key)), None)

    def integer(self, key: str, allowed: range, default: int) -> int:
        if (text := self.one(key)) is None:
            return default
        if not re.fullmatch("0|[1-9][0-9]{0,8}", text) or int(text) not in allowed:
            raise ApiError("invalid_request", f"{key} must be a whole number from {allowed[0]} to {allowed[-1]}.")
        return int(text)


def parse(raw: str) -> Target:
    if not (shape := _SHAPE.fullmatch(raw)) or _BAD_ESCAPE.search(raw):
        raise ApiError("invalid_request", "The URL must be a percent-encoded path under /v1/.")
    path, query = shape.groups("")
    if len(raw) > (MAX_OUTCOMES_LENGTH if path.split("/")[-1] == "prompt-outcomes" else MAX_LENGTH):
        raise ApiError("invalid_request", "The URL is too long.")
    try:
        segments = tuple(unquote(segment, errors="strict") for segment in path.split("/"))
        pairs = tuple(parse_qsl(query, keep_blank_values=True, errors="strict"))
    except UnicodeError:
        raise ApiError("invalid_request", "The URL is not percent-encoded UTF-8.") from None
    if not all(map(is_segment, segments)):
        raise ApiError("invalid_request", "A part of the URL's path is empty, too long or has a forbidden character.")
    return Target(segments, pairs)
