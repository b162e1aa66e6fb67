"""The CSS that the driver turns into a `UiSelector`. Some clients send `By.id` and `By.className` so."""

import re

from dshm_e2e.phone.embedded.webdriver.finding.java_calls import LONGEST_TEXT, JavaCall, invalid
from dshm_e2e.phone.embedded.webdriver.finding.ui_selector import STATES, TEXTS, UiSelector

_WORD = r"(?:\\.|[\w-])+"
_PART = re.compile(
    rf"""(?P<tag>\*|{_WORD})|\#(?P<id>{_WORD})|\.(?P<class>{_WORD})|:(?P<pseudo>[\w-]+)(?:\((?P<argument>\w*)\))?
    |\[\s*(?P<name>[\w-]+)\s*(?:(?P<operator>[*^$~]?=)\s*(?P<value>"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|{_WORD})\s*)?\]
    |(?P<under>\s*>\s*|\s+)""",
    re.VERBOSE,
)
_METHODS = {
    **{attribute: method for method, attribute in (TEXTS | STATES).items()},
    **dict.fromkeys(("description", "content-description", "desc", "accessibility-id"), "description"),
    "id": "resourceId",
    "class-name": "className",
    "package-name": "packageName",
    "index": "index",
    "nth-child": "index",
    "instance": "instance",
}
_PATTERNS = {"*=": ".*{}.*", "^=": "{}.*", "$=": ".*{}", "~=": r".*\b{}\b.*"}


def selector(css: str, package: str) -> UiSelector:
    if len(css := css.strip()) > LONGEST_TEXT or not css:
        raise invalid(f"it is empty, or longer than {LONGEST_TEXT} characters")
    levels: list[list[re.Match[str]]] = [[]]
    position = 0
    while position < len(css):
        if (part := _PART.match(css, position)) is None:
            raise invalid(f"the driver's CSS has nothing like {css[position:]!r}")
        position = part.end()
        levels.append([]) if part["under"] else levels[-1].append(part)
    first, *inner = (UiSelector().called(*_calls(parts, package)) for parts in levels)
    for each in inner:
        first = first.followed_by(each)
    return first


def _calls(parts: list[re.Match[str]], package: str) -> list[JavaCall]:
    names = [_plain(name) for part in parts if (name := part["tag"] or part["class"]) and name != "*"]
    calls = [JavaCall("classNameMatches", (rf"(.*\.)?{re.escape('.'.join(names))}",))] if names else []
    for part in parts:
        if part["id"]:
            calls.append(_call("id", "=", _plain(part["id"]), package))
        elif name := part["name"] or part["pseudo"]:
            value = part["value"] or part["argument"] or "true"
            calls.append(_call(name, part["operator"], _plain(value[1:-1] if value[0] in "'\"" else value), package))
    return calls


def _call(name: str, operator: str | None, value: str, package: str) -> JavaCall:
    method = _METHODS.get(name.lower())
    if method in STATES and value in ("true", "false"):
        return JavaCall(method, (value == "true",))
    if method in ("index", "instance") and re.fullmatch("[0-9]{1,9}", value):
        return JavaCall(method, (int(value),))
    if method not in TEXTS:
        raise invalid(f"the driver's CSS has no attribute `{name}` with the value {value!r}")
    if operator in _PATTERNS:
        return JavaCall(f"{method}Matches", (_PATTERNS[operator].format(re.escape(value)),))
    return JavaCall(method, (f"{package}:id/{value}" if method == "resourceId" and ":id/" not in value else value,))


def _plain(text: str) -> str:
    return re.sub(r"\\(.)", r"\1", text)
