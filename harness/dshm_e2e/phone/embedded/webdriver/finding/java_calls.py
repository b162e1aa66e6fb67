"""Parses the Java in which `-android uiautomator` locators are written: chains of calls, with `;` between them."""

import re
from collections import deque
from dataclasses import dataclass

from dshm_e2e.phone.embedded.webdriver.errors import WebDriverError

LONGEST_TEXT = 10_000
DEEPEST_NESTING = 20
_TOKEN = re.compile(r'"(?:\\.|[^"\\])*"|-?[0-9]{1,18}(?:\.[0-9]+)?|[A-Za-z_$][\w$]*|\S', re.DOTALL)
_NAME = re.compile(r"[A-Za-z_$][\w$]*")
_END = ""

type JavaValue = str | int | float | bool | CallChain


@dataclass(frozen=True)
class JavaCall:
    name: str
    arguments: tuple[JavaValue, ...] = ()

    @property
    def signature(self) -> tuple[object, ...]:
        return self.name, *map(type, self.arguments)


@dataclass(frozen=True)
class CallChain:
    """A constructor counts as its first call."""

    calls: tuple[JavaCall, ...]


def invalid(problem: str) -> WebDriverError:
    return WebDriverError("invalid selector", f"Could not parse the selector: {problem}")


def parse(text: str) -> list[CallChain]:
    if len(text) > LONGEST_TEXT:
        raise invalid(f"it is longer than {LONGEST_TEXT} characters")
    tokens = deque([*_TOKEN.findall(text), _END, _END])
    chains = [_chain(tokens, 0)]
    while _take(tokens, ";") and tokens[0] != _END:
        chains.append(_chain(tokens, 0))
    _expect(tokens, _END)
    return chains


def _chain(tokens: deque[str], depth: int) -> CallChain:
    if depth > DEEPEST_NESTING:
        raise invalid(f"it nests deeper than {DEEPEST_NESTING}")
    _take(tokens, "new") or _take(tokens, ".")
    calls = [_call(tokens, depth)]
    while _take(tokens, "."):
        calls.append(_call(tokens, depth))
    return CallChain(tuple(calls))


def _call(tokens: deque[str], depth: int) -> JavaCall:
    name, arguments = _name(tokens), []
    _expect(tokens, "(")
    if tokens[0] != ")":
        arguments.append(_value(tokens, depth))
        while _take(tokens, ","):
            arguments.append(_value(tokens, depth))
    _expect(tokens, ")")
    return JavaCall(name, tuple(arguments))


def _value(tokens: deque[str], depth: int) -> JavaValue:
    token = tokens[0]
    if token in ("new", ".") or tokens[1] == "(":
        return _chain(tokens, depth + 1)
    if len(token) > 1 and token.startswith('"'):
        # UiAutomator2 knows no other escape, so a regular expression's backslashes stay as they are.
        return tokens.popleft()[1:-1].replace('\\"', '"')
    if re.match(r"-?[0-9]", token):
        return float(tokens.popleft()) if "." in token else int(tokens.popleft())
    if token in ("true", "false"):
        return tokens.popleft() == "true"
    class_name = [_name(tokens)]
    while _take(tokens, "."):
        class_name.append(_name(tokens))
    if len(class_name) == 1:
        raise invalid(f"put double quotes around {token}")
    return ".".join(class_name).removesuffix(".class")


def _name(tokens: deque[str]) -> str:
    if not _NAME.fullmatch(tokens[0]):
        raise invalid(f"expected a name or a string in double quotes, but saw {_shown(tokens[0])}")
    return tokens.popleft()


def _take(tokens: deque[str], wanted: str) -> bool:
    return tokens[0] == wanted and tokens.popleft() == wanted


def _expect(tokens: deque[str], wanted: str) -> None:
    if not _take(tokens, wanted):
        raise invalid(f"expected {_shown(wanted)}, but saw {_shown(tokens[0])}")


def _shown(token: str) -> str:
    return f"`{token}`" if token else "the end"
