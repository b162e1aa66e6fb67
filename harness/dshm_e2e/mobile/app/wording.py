"""Scenarios quote our app's words. This gives the words of the app under test in their place."""

import functools
import re

from lxml import etree

from dshm_e2e.core import sources
from dshm_e2e.mobile.profile.schema import AppProfile
from dshm_e2e.mobile.profile.table import lacking

RESOURCES = sources.ANDROID / "app" / "src" / "main" / "res"
_PLACEHOLDER = re.compile(r"%\d\$[sd]")


def translate(app: AppProfile, text: str) -> str:
    """What is not our app's wording, such as an agent's answer or a chat's title, stays as it is."""
    words: dict[str, str] = app.words if app.has("words") else {}
    if text in words:
        return words[text]
    for ours, theirs in words.items():
        if filled := _template(ours).fullmatch(text):
            pieces = zip(theirs.split("{}"), [*filled.groups()[: theirs.count("{}")], ""], strict=True)
            return "".join(piece + value for piece, value in pieces)
    if not app.has("same_words") and (quoted := _quoted(text)):
        raise lacking(f'app.words."{quoted}"')
    return text


def _quoted(text: str) -> str | None:
    """The key under which a profile would translate it. One word alone must be a whole string, or "Done" would be."""
    for string in _our_strings():
        if _template(string).fullmatch(text):
            return string
    sentences = text.split(". ")
    joined = len(sentences) > 1 and all(map(_quoted, sentences))
    return text if joined or (" " in text and any(text in string for string in _our_strings())) else None


def _template(string: str) -> re.Pattern[str]:
    return re.compile("(.*)".join(map(re.escape, string.split("{}"))), re.DOTALL)


@functools.cache
def _our_strings() -> list[str]:
    """In every language, with `{}` for each value that the app fills in."""
    strings = (each for file in sorted(RESOURCES.glob("values*/*.xml")) for each in etree.parse(file).iter("string"))
    return [_PLACEHOLDER.sub("{}", each.text or "").replace("\\n", "\n").replace("%%", "%") for each in strings]
