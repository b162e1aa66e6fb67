"""The commands of a WebDriver session."""

import base64
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Literal

from pydantic import validate_call

from dshm_e2e.phone.embedded.process.installer import Installer
from dshm_e2e.phone.embedded.screen.display import KEYCODE_BACK, Display
from dshm_e2e.phone.embedded.system.android import Android
from dshm_e2e.phone.embedded.webdriver import elements, mobile
from dshm_e2e.phone.embedded.webdriver.elements import ElementId
from dshm_e2e.phone.embedded.webdriver.errors import WebDriverError

type Command = Callable[..., Awaitable[object]]

ROUTES: dict[tuple[str, str], Command] = {}
"""By method and by path under the session. A command gets the path's variables and the body's fields."""


def _route[F: Command](method: str, path: str) -> Callable[[F], F]:
    def register(command: F) -> F:
        ROUTES[method, path] = validate_call(command)
        return command

    return register


@dataclass(frozen=True)
class WebDriverSession:
    id: str
    boot_id: str
    android: Android
    display: Display
    installer: Installer

    @_route("POST", "/execute/sync")
    async def execute(self, script: str, args: list[dict[str, object]]) -> object:
        commands = mobile.MobileCommands(self.android, self.display, self.installer)
        return await mobile.execute(commands, script, args[0] if args else {})

    @_route("GET", "/source")
    async def source(self) -> str:
        return (await self.display.window()).source()

    @_route("GET", "/screenshot")
    async def screenshot(self) -> str:
        return base64.b64encode(await self.display.screenshot()).decode()

    @_route("POST", "/back")
    async def back(self) -> None:
        await self.display.press(KEYCODE_BACK)

    @_route("GET", "/orientation")
    async def orientation(self) -> str:
        return "LANDSCAPE" if self.android.shared.settings.landscape else "PORTRAIT"

    @_route("POST", "/orientation")
    async def rotate(self, orientation: Literal["PORTRAIT", "LANDSCAPE"]) -> None:
        self.android.shared.settings.landscape = orientation == "LANDSCAPE"
        await self.display.settle()

    @_route("POST", "/elements")
    async def find_all(self, using: str, value: str) -> list[dict[str, str]]:
        return [element.reference() for element in elements.find(await self.display.window(), using, value)]

    @_route("POST", "/element")
    async def find(self, using: str, value: str) -> dict[str, str]:
        if found := await self.find_all(using, value):
            return found[0]
        message = "An element could not be located on the page using the given search parameters."
        raise WebDriverError("no such element", message)

    @_route("POST", "/element/{element}/click")
    async def click(self, element: str) -> None:
        await self.display.click(*ElementId.parse(element))

    @_route("POST", "/element/{element}/clear")
    async def clear(self, element: str) -> None:
        await self.type(element, "")

    @_route("POST", "/element/{element}/value")
    async def type(self, element: str, text: str, value: object = None) -> None:
        """As with UiAutomator2, the text replaces what the field held."""
        _, node = await self.display.locate(*ElementId.parse(element))
        if not {"editable", "enabled"} <= set(node.states):
            raise WebDriverError(
                "invalid element state", "Cannot set the element. Did you interact with the correct one?"
            )
        await self.display.set_text(*ElementId.parse(element), text)

    @_route("GET", "/element/{element}/text")
    async def text(self, element: str) -> str | None:
        return await self.attribute(element, "text")

    @_route("GET", "/element/{element}/attribute/{name}")
    async def attribute(self, element: str, name: str) -> str | None:
        window, node = await self.display.locate(*ElementId.parse(element))
        return window.attributes(node).get(name)
