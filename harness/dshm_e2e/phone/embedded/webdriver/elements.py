"""Finding elements, and the ids by which a client names them."""

import uuid
from typing import NamedTuple

from lxml import etree

from dshm_e2e.phone.embedded.screen.nodes import ViewNode, Window
from dshm_e2e.phone.embedded.webdriver.errors import WebDriverError

W3C_KEY = "element-6066-11e4-a52e-4f735466cecf"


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


def find(window: Window, using: str, value: str) -> list[ElementId]:
    return [ElementId(window.owner, node.handle) for node in _matching(window, using, value)]


def _matching(window: Window, using: str, value: str) -> list[ViewNode]:
    match using:
        case "xpath":
            try:
                return window.select(value)
            except (etree.XPathError, ValueError) as error:
                raise WebDriverError("invalid selector", f"{value!r} is not valid XPath 1.0: {error}") from None
        case "id":
            return [node for node in window.root.walk() if node.resource_id in (value, f"{window.package}:id/{value}")]
        case "accessibility id":
            return [node for node in window.root.walk() if node.description == value]
        case "class name":
            return [node for node in window.root.walk() if node.class_name == value]
    raise WebDriverError("invalid selector", f"Locator Strategy '{using}' is not supported for this session")
