"""How the report names a scenario, and the first line of its failure."""

import textwrap
from typing import NamedTuple

from dshm_e2e.core import mask
from dshm_e2e.core.judgement import Judgement

HEADLINE_CHARACTERS = 240
OWN_EXPECTATION = "The scenario's own expectation"

_SPELLINGS = ("API", "DSH", "HEIC", "HEIF", "HTTP", "JPEG", "JSON", "Markdown", "OpenAPI", "PIN", "PNG", "QR", "TLS")
_SPELLED = {word.lower(): word for word in _SPELLINGS}


class Headline(NamedTuple):
    text: str
    promise: str | None
    """None where the product is not to blame."""


def sentence(name: str) -> str:
    """`test_heic_photo_arrives[relay]` is “HEIC photo arrives (relay)”."""
    stem, _, case = name.removeprefix("test_").partition("[")
    words = " ".join(_SPELLED.get(word, word) for word in stem.split("_"))
    return words[:1].upper() + words[1:] + (f" ({case.removesuffix(']')})" if case else "")


def headline(test_name: str, error: BaseException, *, by_product: bool, judgement: Judgement | None = None) -> Headline:
    """Names the promise that broke. Where none of the general ones did, the scenario's name is the promise."""
    first = str(error).strip().partition("\n")[0]
    if not by_product:
        cause = _brief(f"{type(error).__name__}: {first}".removeprefix("Broken: "))
        return Headline(f"The harness or its machine broke, so the product was not judged: {cause}", None)
    if judgement and (broken := next((verdict for verdict in judgement.verdicts if verdict.breached), None)):
        verb = "is broken" if judgement.steps_passed else "was broken when a step failed"
        why = _brief(broken.breached[0].text.partition("\n")[0])
        return Headline(f'"{broken.promise}" {verb}: {why}', broken.promise)
    return Headline(f'"{sentence(test_name)}" does not hold: {_brief(first)}', OWN_EXPECTATION)


def with_repeat(text: str, command: str) -> str:
    return f"{text}. Repeat with: {command}"


def _brief(text: str) -> str:
    return textwrap.shorten(mask(text), HEADLINE_CHARACTERS, placeholder=" …").rstrip(".:")
