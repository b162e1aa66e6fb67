"""The kinds of string that the API knows, and how DSH's text is made to fit them."""

import json
import re
from typing import Annotated

from pydantic import AfterValidator, Field, ValidationError

KIB = 1024
MIB = 1024 * KIB
MAX_TEXT_BYTES = 32 * KIB
MAX_JSON_BYTES = 2 * MIB
UUID_PATTERN = "^[0-9a-fA-F]{8}-[0-9a-fA-F]{4}-[1-8][0-9a-fA-F]{3}-[89abAB][0-9a-fA-F]{3}-[0-9a-fA-F]{12}$"
_CONTROLS = r"\x00-\x1f\x7f-\x9f"
_NOT_IN_SEGMENT = re.compile(rf"[/\\{_CONTROLS}]")


def encode(value: object) -> bytes:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":")).encode()


def is_uuid(text: str) -> bool:
    return re.fullmatch(UUID_PATTERN, text) is not None


def is_segment(text: str) -> bool:
    """Whether the text may be one part of a path: of a URL's, or a file's name."""
    return text not in ("", ".", "..") and len(text.encode()) <= 256 and not _NOT_IN_SEGMENT.search(text)


def as_file_name(text: str) -> str:
    name = cut_bytes(_NOT_IN_SEGMENT.sub("_", text), 256)
    return name if name.strip() else "attachment"


def cut_bytes(text: str, limit: int) -> str:
    return text[:limit].encode()[:limit].decode(errors="ignore")


def cut_utf16(text: str, units: int) -> str:
    return text[:units].encode("utf-16-le", "ignore")[: 2 * units].decode("utf-16-le", "ignore")


def one_line(text: str) -> str:
    """An error message as a notification can show it."""
    return cut_utf16(re.sub(rf"[\s{_CONTROLS}]+", " ", text).strip(), 512).rstrip()


def explain(error: ValidationError) -> str:
    """Says where and what, without quoting the value, which may be a secret."""
    problems = error.errors(include_url=False, include_input=False)[:5]
    return "; ".join(
        f"{'.'.join(str(step)[:64] for step in each['loc'])}: {_in_words(each['msg'])}".lstrip(": ")
        for each in problems
    )


def _in_words(message: str) -> str:
    if _CONTROLS in message:
        return "must not hold a line break, tab or other control character"
    return message.removeprefix("Value error, ")


def within(limit_bytes: int) -> AfterValidator:
    def check(text: str) -> str:
        if len(text.encode()) > limit_bytes:
            raise ValueError(f"must be at most {limit_bytes} bytes of UTF-8")
        return text

    return AfterValidator(check)


def _not_blank(text: str) -> str:
    if not text.strip():
        raise ValueError("must not be blank")
    return text


NOT_BLANK = AfterValidator(_not_blank)
WITHOUT_NUL = Field(pattern=r"^[^\x00]*$")
_Line = Annotated[str, Field(min_length=1, pattern=f"^[^{_CONTROLS}]*$")]

Id = Annotated[_Line, Field(max_length=256), within(256)]
Name = Annotated[_Line, Field(max_length=128), within(128), NOT_BLANK]
Title = Annotated[Id, NOT_BLANK, AfterValidator(str.strip)]
Token = Annotated[str, Field(pattern=r"^[A-Za-z0-9_-]{43}$")]
RequestId = Annotated[str, Field(pattern=UUID_PATTERN), AfterValidator(str.lower)]
