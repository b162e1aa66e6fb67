"""A WebDriver session, and its routes."""

import base64
from collections.abc import Awaitable, Callable
from typing import Any, Literal

from pydantic import NonNegativeFloat, validate_call

from dshm_e2e.phone.embedded.screen import keys
from dshm_e2e.phone.embedded.screen.display import Display
from dshm_e2e.phone.embedded.screen.nodes import ViewNode
from dshm_e2e.phone.embedded.system.android import Android
from dshm_e2e.phone.embedded.webdriver import elements, older_routes
from dshm_e2e.phone.embedded.webdriver.actions import ActionPlayer, InputSource
from dshm_e2e.phone.embedded.webdriver.commands import alerts
from dshm_e2e.phone.embedded.webdriver.elements import ElementId
from dshm_e2e.phone.embedded.webdriver.errors import WebDriverError
from dshm_e2e.phone.embedded.webdriver.finding.finder import ElementFinder
from dshm_e2e.phone.embedded.webdriver.log_reader import LogReader
from dshm_e2e.phone.embedded.webdriver.mobile import MobileCommands
from dshm_e2e.phone.embedded.webdriver.settings import DriverSettings

NATIVE = "NATIVE_APP"
ELEMENT = "/element/{element}"

type Command = Callable[..., Awaitable[object]]

ROUTES: dict[tuple[str, str], Command] = {}
"""By method and by path under the session. A command gets the path's variables and the body's fields."""


def _route[F: Command](method: str, *paths: str) -> Callable[[F], F]:
    def register(command: F) -> F:
        ROUTES.update(dict.fromkeys(((method, path) for path in paths), validate_call(command)))
        return command

    return register


def _older_route(path: str, name: str) -> Command:
    async def command(session: "WebDriverSession", /, **body: Any) -> object:
        return await session.execute(f"mobile: {name}", [older_routes.arguments(path, body)])

    return command


ROUTES.update({(method, path): _older_route(path, name) for (method, path), name in older_routes.ROUTES.items()})


class WebDriverSession:
    def __init__(
        self,
        android: Android,
        display: Display,
        commands: MobileCommands,
        settings: DriverSettings,
        finder: ElementFinder,
        log: LogReader,
        capabilities: dict[str, object],
    ) -> None:
        self._android = android
        self._display = display
        self._commands = commands
        self._settings = settings
        self._finder = finder
        self._log = log
        self._capabilities = capabilities
        self._actions = ActionPlayer(display)

    async def run(self, command: Command, arguments: dict[str, Any]) -> object:
        """Tests count on UiAutomator's wait for the screen to rest after what they did to it."""
        if self._display.disturbed and self._settings.idle_wait_s:
            await self._display.await_stillness(self._settings.idle_wait_s)
        return await command(self, **arguments)

    @_route("GET", "")
    async def capabilities(self) -> dict[str, object]:
        return self._capabilities

    @_route("GET", "/appium/capabilities")
    async def wrapped_capabilities(self) -> dict[str, object]:
        return {"capabilities": self._capabilities}

    @_route("GET", "/timeouts")
    async def timeouts(self) -> dict[str, int]:
        """Selenium's clients want the two that only a browser has."""
        return {"command": 0, "implicit": self._finder.implicit_wait_ms, "pageLoad": 300_000, "script": 30_000}

    @_route("POST", "/timeouts", "/timeouts/implicit_wait")
    async def set_timeouts(
        self,
        implicit: NonNegativeFloat | None = None,
        type: Literal["implicit", "command"] = "implicit",
        ms: NonNegativeFloat | None = None,
    ) -> None:
        """A session here never ends for want of commands."""
        if (wait_ms := ms if implicit is None and type == "implicit" else implicit) is not None:
            self._finder.implicit_wait_ms = round(wait_ms)

    @_route("GET", "/appium/settings")
    async def settings(self) -> dict[str, object]:
        return self._settings.model_dump(by_alias=True)

    @_route("POST", "/appium/settings")
    async def change_settings(self, settings: dict[str, object]) -> None:
        self._settings.change(settings)

    @_route("GET", "/contexts", "/appium/contexts")
    async def contexts(self) -> list[str]:
        return [NATIVE]

    @_route("GET", "/context", "/appium/context")
    async def context(self) -> str:
        return NATIVE

    @_route("POST", "/context", "/appium/context")
    async def switch_context(self, name: str | None) -> None:
        if name not in (None, NATIVE):
            raise WebDriverError("unknown error", f"No such context found. The embedded phone has only {NATIVE}")

    @_route("GET", "/se/log/types", "/log/types")
    async def log_types(self) -> list[str]:
        return ["logcat"]

    @_route("POST", "/se/log", "/log")
    async def log(self, type: Literal["logcat"]) -> list[dict[str, object]]:
        return self._log.unread()

    @_route("POST", "/execute/sync")
    async def execute(self, script: str, args: list[dict[str, object] | None]) -> object:
        return await self._commands.execute(script, (args[0] if args else None) or {})

    @_route("POST", "/url")
    async def open_url(self, url: str) -> None:
        await self._commands.execute("mobile: deepLink", {"url": url, "package": self._capabilities.get("appPackage")})

    @_route("GET", "/source")
    async def source(self) -> str:
        return (await self._display.window()).source()

    @_route("GET", "/screenshot", f"{ELEMENT}/screenshot")
    async def screenshot(self, element: str | None = None) -> str:
        area = (await self._node(element)).bounds if element else None
        return base64.b64encode(await self._display.screenshot(area)).decode()

    @_route("GET", "/window/{window}/size")
    async def window_size(self, window: str = "current") -> dict[str, int]:
        width, height = self._android.shared.settings.size_px
        return {"width": width, "height": height}

    @_route("GET", "/window/rect")
    async def window_rect(self) -> dict[str, int]:
        return {"x": 0, "y": 0, **await self.window_size()}

    @_route("GET", "/orientation", "/appium/device/orientation")
    async def orientation(self) -> str:
        return "LANDSCAPE" if self._android.shared.settings.shows_landscape else "PORTRAIT"

    @_route("POST", "/orientation", "/appium/device/orientation")
    async def rotate(self, orientation: Literal["PORTRAIT", "LANDSCAPE", "portrait", "landscape"]) -> None:
        self._android.shared.settings.landscape = orientation.upper() == "LANDSCAPE"
        await self._display.settle()

    @_route("POST", "/back")
    async def back(self) -> None:
        await self._display.play(keys.press(keys.BACK))

    @_route("POST", "/actions")
    async def perform(self, actions: list[InputSource]) -> None:
        await self._actions.perform(actions)

    @_route("DELETE", "/actions")
    async def release(self) -> None:
        await self._actions.release()

    @_route("GET", "/alert/text")
    async def alert_text(self) -> str:
        return alerts.text(await self._display.window())

    @_route("POST", "/elements", f"{ELEMENT}/elements")
    async def find_all(self, using: str, value: str, element: str | None = None) -> list[dict[str, str]]:
        found = await self._finder.find_all(using, value, ElementId.parse(element) if element else None)
        return [each.reference() for each in found]

    @_route("POST", "/element", f"{ELEMENT}/element")
    async def find(self, using: str, value: str, element: str | None = None) -> dict[str, str]:
        return (await self._finder.find(using, value, ElementId.parse(element) if element else None)).reference()

    @_route("GET", "/element/active")
    async def active(self) -> dict[str, str]:
        return await self.find("xpath", "//*[@focused='true']")

    @_route("POST", f"{ELEMENT}/click")
    async def click(self, element: str) -> None:
        await self._display.click(*ElementId.parse(element))

    @_route("POST", f"{ELEMENT}/clear", f"/appium{ELEMENT}/replace_value")
    async def replace_text(self, element: str, text: str = "", value: object = None) -> None:
        await self._commands.execute("mobile: replaceElementValue", {"elementId": element, "text": text})

    @_route("POST", f"{ELEMENT}/value", f"/appium{ELEMENT}/value")
    async def add_text(self, element: str, text: str, value: object = None) -> None:
        """UiAutomator2 cannot tell a hint from text, so it keeps what a field held only if the field has no hint."""
        node = await self._node(element)
        await self.replace_text(element, text if node.hint else node.text + text)

    @_route("GET", f"{ELEMENT}/attribute/{{name}}")
    async def attribute(self, element: str, name: str) -> str | None:
        return elements.attribute(*await self._display.locate(*ElementId.parse(element)), name)

    @_route("GET", f"{ELEMENT}/text")
    async def text(self, element: str) -> str | None:
        return await self.attribute(element, "text")

    @_route("GET", f"{ELEMENT}/name")
    async def name(self, element: str) -> str | None:
        return await self.attribute(element, "content-desc")

    @_route("GET", f"{ELEMENT}/{{state:displayed|enabled|selected}}")
    async def state(self, element: str, state: str) -> bool:
        return await self.attribute(element, state) == "true"

    @_route("GET", f"{ELEMENT}/{{part:rect|size|location|location_in_view}}")
    async def rect(self, element: str, part: str) -> dict[str, int]:
        whole = elements.rect(await self._node(element))
        return {name: whole[name] for name in {"rect": whole, "size": ("width", "height")}.get(part, ("x", "y"))}

    async def _node(self, element: str) -> ViewNode:
        return (await self._display.locate(*ElementId.parse(element)))[1]
