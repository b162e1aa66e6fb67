"""The ids by which a client names elements, and what it can read of one."""

import uuid
from typing import NamedTuple

from dshm_e2e.phone.embedded.screen.nodes import FLAGS, ViewNode, Window
from dshm_e2e.phone.embedded.webdriver.errors import WebDriverError

W3C_KEY = "element-6066-11e4-a52e-4f735466cecf"
ATTRIBUTES = {
    **{name: name for name in (*FLAGS, "scrollable", "selected", "displayed", "bounds")},
    **{name: name for name in ("class", "content-desc", "hint", "package", "resource-id", "text")},
    "classname": "class",
    "contentdescription": "content-desc",
    "longclickable": "long-clickable",
    "name": "text",
    "resourceid": "resource-id",
}
"""Their names in the page source, by each spelling in lower case."""


class ElementId(NamedTuple):
    """It carries the pid, so that it goes stale with the process."""

    owner: int
    handle: int

    @classmethod
    def parse(cls, element_id: str) -> "ElementId":
        try:
            return cls(*divmod(uuid.UUID(element_id).int, 2**64))
        except ValueError:
            raise WebDriverError("no such element", f"{element_id!r} is no id that this phone gave out") from None

    def reference(self) -> dict[str, str]:
        element_id = str(uuid.UUID(int=self.owner * 2**64 + self.handle))
        return {"ELEMENT": element_id, W3C_KEY: element_id}


def unwrapped(value: object) -> object:
    """A client may send a whole reference where an id is wanted."""
    return value.get(W3C_KEY, value.get("ELEMENT", value)) if isinstance(value, dict) else value


def attribute(window: Window, node: ViewNode, name: str) -> str | None:
    if name.lower() not in ATTRIBUTES:
        known = ", ".join(sorted(set(ATTRIBUTES.values())))
        problem = f"'{name}' attribute is unknown for the element. Only the following attributes are supported: {known}"
        raise WebDriverError("unknown command", problem)
    return window.attributes(node).get(ATTRIBUTES[name.lower()])


def rect(node: ViewNode) -> dict[str, int]:
    left, top, right, bottom = node.bounds
    return {"x": left, "y": top, "width": right - left, "height": bottom - top}
