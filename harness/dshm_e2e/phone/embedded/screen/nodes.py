"""The elements on the screen, and UiAutomator2's page source of them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from lxml import etree

FRAME = "android.widget.FrameLayout"
TOAST = "android.widget.Toast"
TOAST_PACKAGE = "com.android.settings"
TOAST_HANDLE = 2**64 - 1
FLAGS = ("checkable", "checked", "clickable", "enabled", "focusable", "focused", "long-clickable", "password")
_NOT_XML = re.compile("[^\t\n\r\x20-\ud7ff\ue000-\ufffd\U00010000-\U0010ffff]")

type Bounds = tuple[int, int, int, int]
"""Left, top, right, bottom."""
type GestureHandler = Callable[[], None]


@dataclass
class ViewNode:
    handle: int
    class_name: str
    bounds: Bounds = (0, 0, 0, 0)
    text: str = ""
    resource_id: str | None = None
    description: str | None = None
    hint: str | None = None
    states: list[str] = field(default_factory=list)
    scrolls: list[str] = field(default_factory=list)
    """The directions in which there is more to see."""
    children: list["ViewNode"] = field(default_factory=list)
    actions: dict[str, GestureHandler] = field(default_factory=dict)
    """What a gesture does to an element of the system. The app's elements get real touches."""

    @property
    def centre(self) -> tuple[int, int]:
        left, top, right, bottom = self.bounds
        return (left + right) // 2, (top + bottom) // 2

    def holds(self, x: float, y: float) -> bool:
        left, top, right, bottom = self.bounds
        return left <= x < right and top <= y < bottom

    def walk(self) -> Iterator["ViewNode"]:
        yield self
        for child in self.children:
            yield from child.walk()


@dataclass(frozen=True)
class Window:
    package: str
    owner: int
    """The pid of the app's process, or 0 for the system."""
    root: ViewNode
    size: tuple[int, int]
    toast: ViewNode | None = None
    """UiAutomator2 adds it to the page source, beside the window."""

    def find(self, handle: int) -> ViewNode | None:
        return next((node for node in self.root.walk() if node.handle == handle), None)

    def source(self) -> str:
        head = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\n"
        return head + etree.tostring(self._tree({}), encoding="unicode", pretty_print=True)

    def select(self, xpath: str, start: ViewNode | None = None) -> list[ViewNode]:
        """Raises `etree.XPathError` for an expression that is none."""
        nodes: dict[etree._Element, ViewNode] = {}
        document = self._tree(nodes).getroottree()
        found = next((element for element, node in nodes.items() if node is start), document).xpath(xpath)
        if not isinstance(found, list):
            raise etree.XPathEvalError("The expression must select elements")
        return [nodes[element] for element in found if element in nodes]

    def attributes(self, node: ViewNode, index: int = 0) -> dict[str, str]:
        left, top, right, bottom = node.bounds
        texts = {
            "index": str(index),
            "package": TOAST_PACKAGE if node.handle == TOAST_HANDLE else self.package,
            "class": node.class_name,
            "text": node.text,
            "content-desc": node.description,
            "resource-id": node.resource_id,
            "hint": node.hint,
        }
        flags = {name: name in node.states for name in FLAGS}
        flags |= {"scrollable": bool(node.scrolls), "selected": "selected" in node.states}
        return {
            **{name: _NOT_XML.sub("?", text) for name, text in texts.items() if text is not None},
            **{name: str(value).lower() for name, value in flags.items()},
            "bounds": f"[{left},{top}][{right},{bottom}]",
            "displayed": "true",
        }

    def _tree(self, nodes: dict[etree._Element, ViewNode]) -> etree._Element:
        width, height = self.size
        rotation = str(int(width > height))
        sizes = {"index": "0", "class": "hierarchy", "rotation": rotation, "width": str(width), "height": str(height)}
        hierarchy = etree.Element("hierarchy", sizes)
        for node in filter(None, (self.root, self.toast)):
            self._append(hierarchy, node, nodes)
        return hierarchy

    def _append(self, parent: etree._Element, node: ViewNode, nodes: dict[etree._Element, ViewNode]) -> None:
        element = etree.SubElement(parent, _tag(node.class_name), self.attributes(node, len(parent)))
        nodes[element] = node
        for child in node.children:
            self._append(element, child, nodes)


def _tag(class_name: str) -> str:
    """An app can call a class anything, and XML cannot."""
    name = re.sub(r"[^\w.-]", ".", class_name, flags=re.ASCII).lstrip(".-0123456789")
    return name or "android.view.View"
