"""UiAutomator's `UiSelector`, and the order in which it searches a window."""

import itertools
import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from dshm_e2e.phone.embedded.screen.nodes import ViewNode, Window
from dshm_e2e.phone.embedded.webdriver.finding.java_calls import CallChain, JavaCall, invalid

type NodeTest = Callable[[Mapping[str, str]], bool]
"""It gets the attributes of the page source."""

TEXTS = {
    "text": "text",
    "description": "content-desc",
    "className": "class",
    "resourceId": "resource-id",
    "packageName": "package",
}
STATES = {
    **{name: name for name in ("checkable", "checked", "clickable", "enabled", "focusable", "focused")},
    "longClickable": "long-clickable",
    "scrollable": "scrollable",
    "selected": "selected",
}
_TEXT_METHOD = re.compile(rf"({'|'.join(TEXTS)})(|Matches)|(text|description)(Contains|StartsWith)")


@dataclass(frozen=True, eq=False)
class UiSelector:
    tests: Mapping[str, NodeTest] = field(default_factory=dict)
    """By method, since a second call of one replaces the first."""
    instance: int = 0
    counted: bool = False
    """Whether `instance` was asked for."""
    then: "UiSelector | None" = None
    from_parent: bool = False
    """Whether `then` is sought under the match's parent, rather than under the match."""
    holding: "UiSelector | None" = None
    """What a match must be, or have under it."""

    @classmethod
    def of(cls, chain: CallChain) -> "UiSelector":
        calls = chain.calls[1:] if chain.calls[0] == JavaCall("UiSelector") else chain.calls
        return cls().called(*calls)

    def called(self, *calls: JavaCall) -> "UiSelector":
        selector = self
        for call in calls:
            match call:
                case JavaCall("childSelector" | "fromParent", (CallChain() as chain,)):
                    selector = selector.followed_by(self.of(chain), from_parent=call.name == "fromParent")
                case JavaCall("instance", (int(number),)) if not isinstance(number, bool):
                    selector = replace(selector, instance=number, counted=True)
                case _:
                    selector = replace(selector, tests={**selector.tests, call.name: _test(call)})
        return selector

    def followed_by(self, last: "UiSelector", *, from_parent: bool = False) -> "UiSelector":
        if self.then:
            return replace(self, then=self.then.followed_by(last, from_parent=from_parent))
        return replace(self, then=last, from_parent=from_parent)

    def find_all(self, window: Window, within: ViewNode | None = None) -> list[ViewNode]:
        """As UiAutomator2 does, by asking for one instance after another."""
        search, found = SelectorSearch(window), []
        for number in [self.instance] if self.counted else itertools.count():
            if (node := search.first(replace(self, instance=number), within)) is None:
                break
            found.append(node)
        return found


class SelectorSearch:
    def __init__(self, window: Window) -> None:
        self._root = window.root
        self._parents = {child.handle: node for node in window.root.walk() for child in node.children}
        self._attributes = {self._root.handle: window.attributes(self._root)}
        for node in window.root.walk():
            self._attributes |= {
                each.handle: window.attributes(each, index) for index, each in enumerate(node.children)
            }

    def first(self, selector: UiSelector, within: ViewNode | None = None) -> ViewNode | None:
        return next(self._search(selector, within.children if within else [self._root], Counter()), None)

    def _search(self, selector: UiSelector, nodes: list[ViewNode], seen: Counter[UiSelector]) -> Iterator[ViewNode]:
        for node in nodes:
            matches = all(test(self._attributes[node.handle]) for test in selector.tests.values())
            if matches and selector.holding:
                matches = any(self._search(selector.holding, [node], Counter()))
            seen[selector] += matches
            if not (matches and 0 <= selector.instance < seen[selector]):
                yield from self._search(selector, node.children, seen)
            elif selector.then is None:
                yield node
            elif top := self._parents.get(node.handle) if selector.from_parent else node:
                yield from self._search(selector.then, top.children, seen)


def _test(call: JavaCall) -> NodeTest:
    wanted = str(call.arguments[0]) if call.arguments else ""
    if call.name in STATES and call.signature[1:] == (bool,):
        return lambda attributes: attributes[STATES[call.name]] == wanted.lower()
    if call.signature == ("index", int):
        return lambda attributes: attributes["index"] == wanted
    if call.signature[1:] == (str,) and (method := _TEXT_METHOD.fullmatch(call.name)):
        name, fits = TEXTS[method[1] or method[3]], _comparison(method[2] or method[4], wanted)
        return lambda attributes: bool(attributes.get(name) and fits(attributes[name]))
    raise invalid(f"UiSelector has no method `{call.name}` that takes these arguments")


def _comparison(kind: str | None, wanted: str) -> Callable[[str], object]:
    match kind:
        case "Contains":
            return lambda text: wanted.lower() in text.lower()
        case "StartsWith":
            return lambda text: text.lower().startswith(wanted.lower())
        case "Matches":
            quoted = re.sub(r"\\Q(.*?)(?:\\E|\Z)", lambda found: re.escape(found[1]), wanted, flags=re.DOTALL)
            try:
                return re.compile(quoted, re.DOTALL).fullmatch
            except (re.error, OverflowError, RecursionError) as error:
                raise invalid(f"{wanted!r} is no regular expression: {error}") from None
    return wanted.__eq__
