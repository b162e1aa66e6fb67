"""The elements on the screen, and UiAutomator2's page source of them."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from lxml import etree

FRAME = "android.widget.FrameLayout"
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

    def find(self, handle: int) -> ViewNode | None:
        return next((node for node in self.root.walk() if node.handle == handle), None)

    def source(self) -> str:
        head = "<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\n"
        return head + etree.tostring(self._tree({}), encoding="unicode", pretty_print=True)

    def select(self, xpath: str) -> list[ViewNode]:
        """Raises `etree.XPathError` for an expression that is none."""
        nodes: dict[etree._Element, ViewNode] = {}
        found = self._tree(nodes).getroottree().xpath(xpath)
        if not isinstance(found, list):
            raise etree.XPathEvalError("The expression must select elements")
        return [nodes[element] for element in found if element in nodes]

    def attributes(self, node: ViewNode, index: int = 0) -> dict[str, str]:
        left, top, right, bottom = node.bounds
        texts = {
            "index": str(index),
            "package": self.package,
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
        self._append(hierarchy, self.root, nodes)
        return hierarchy

    def _append(self, parent: etree._Element, node: ViewNode, nodes: dict[etree._Element, ViewNode]) -> None:
        element = etree.SubElement(parent, node.class_name.replace("$", "."), self.attributes(node, len(parent)))
        nodes[element] = node
        for child in node.children:
            self._append(element, child, nodes)
