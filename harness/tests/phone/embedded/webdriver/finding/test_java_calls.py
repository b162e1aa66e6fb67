import contextlib
import random

import pytest

from dshm_e2e.phone.embedded.webdriver.errors import WebDriverError
from dshm_e2e.phone.embedded.webdriver.finding import css
from dshm_e2e.phone.embedded.webdriver.finding.java_calls import CallChain, JavaCall, parse
from dshm_e2e.phone.embedded.webdriver.finding.ui_selector import UiSelector

NAMES = ["UiSelector", "text", "textMatches", "childSelector", "instance", "checked"]


def any_chain(chance, depth=0):
    """With its text."""

    def value():
        text = "".join(
            chance.choices(['"', ";", ")", "(", ",", ".", " ", "\n", "я", r"\d", "new"], k=chance.randrange(5))
        )
        plain = [
            (text, '"{}"'.format(text.replace('"', '\\"'))),
            (-3, "-3"),
            (0.5, "0.5"),
            (True, "true"),
            ("a.B", "a.B"),
        ]
        return any_chain(chance, depth + 1) if depth < 3 and chance.random() < 0.3 else chance.choice(plain)

    gap = chance.choice(["", " ", "\n\t"])
    calls = [(chance.choice(NAMES), [value() for _ in range(chance.randrange(3))]) for _ in range(chance.randint(1, 3))]
    written = f"{gap}.".join(f"{name}({gap}{f',{gap}'.join(text for _, text in values)})" for name, values in calls)
    chain = CallChain(tuple(JavaCall(name, tuple(value for value, _ in values)) for name, values in calls))
    return chain, chance.choice(["", "new ", "."]) + written


def test_what_is_written_is_read_back():
    chance = random.Random(1)
    for _ in range(200):
        chains, texts = zip(*(any_chain(chance) for _ in range(chance.randint(1, 2))), strict=True)
        assert parse(";".join(texts) + chance.choice(["", ";", " ; "])) == list(chains)


def test_damaged_text_is_read_or_else_an_invalid_selector():
    chance, errors = random.Random(2), set()
    for _ in range(500):
        text = any_chain(chance)[1]
        cut = chance.randrange(len(text))
        text = text[:cut] + chance.choice(["", '"', "\\", "(", "-", ";", "["]) + text[cut + chance.randrange(3) :]
        try:
            [UiSelector.of(chain) for chain in parse(text)]
        except WebDriverError as error:
            errors.add(error.error)
        with contextlib.suppress(WebDriverError):
            css.selector(text, "a.b")
    assert errors == {"invalid selector"}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "saw the end"),
        ("text('a')", "double quotes"),
        ("text(a)", "double quotes around a"),
        ('text("a"', "expected `\\)`"),
        ('text("a") text("b")', "expected the end"),
        ("childSelector(" * 100, "nests deeper"),
        ("x" * 20_000, "longer than"),
    ],
    ids=lambda value: value[:20],
)
def test_an_error_names_its_cause(text, cause):
    with pytest.raises(WebDriverError, match=cause):
        parse(text)
