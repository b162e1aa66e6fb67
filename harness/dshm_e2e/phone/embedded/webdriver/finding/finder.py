"""Finding elements by any strategy, for as long as the implicit wait lasts."""

import asyncio
import time
from dataclasses import replace

from lxml import etree

from dshm_e2e.phone.embedded.screen.display import Display
from dshm_e2e.phone.embedded.screen.nodes import ViewNode, Window
from dshm_e2e.phone.embedded.webdriver.elements import ElementId
from dshm_e2e.phone.embedded.webdriver.errors import WebDriverError
from dshm_e2e.phone.embedded.webdriver.finding import css, java_calls
from dshm_e2e.phone.embedded.webdriver.finding.ui_scrollable import UiScrollable
from dshm_e2e.phone.embedded.webdriver.finding.ui_selector import UiSelector
from dshm_e2e.phone.embedded.webdriver.settings import DriverSettings

UIAUTOMATOR = "-android uiautomator"
RETRY_PAUSE_S = 0.1
NOT_FOUND = "An element could not be located on the page using the given search parameters."


class ElementFinder:
    def __init__(self, display: Display, settings: DriverSettings, package: str | None) -> None:
        """A short id is completed with `package`, or else with that of the app on the screen."""
        self._display = display
        self._settings = settings
        self._package = package
        self.implicit_wait_ms = 0

    async def find_all(self, using: str, value: str, within: ElementId | None = None) -> list[ElementId]:
        deadline = time.monotonic() + self.implicit_wait_ms / 1000
        while True:
            if (found := await self._look(using, value, within)) or time.monotonic() >= deadline:
                return found
            await asyncio.sleep(RETRY_PAUSE_S)

    async def find(self, using: str, value: str, within: ElementId | None = None) -> ElementId:
        if found := await self.find_all(using, value, within):
            return found[0]
        raise WebDriverError("no such element", NOT_FOUND)

    async def _look(self, using: str, value: str, within: ElementId | None) -> list[ElementId]:
        selectors = await self._selectors(value) if using == UIAUTOMATOR else []
        window, top = await self._display.locate(*within) if within else (await self._display.window(), None)
        if using == "css selector":
            selectors = [css.selector(value, self._package or window.package)]
        if using in (UIAUTOMATOR, "css selector"):
            nodes = [node for selector in selectors for node in selector.find_all(window, top)]
        else:
            nodes = self._matching(window, top, using, value)
        return list(dict.fromkeys(ElementId(window.owner, node.handle) for node in nodes))

    async def _selectors(self, text: str) -> list[UiSelector]:
        selectors = []
        for chain in java_calls.parse(text):
            try:
                scrolls = chain.calls[0].name == "UiScrollable"
                selectors.append(await UiScrollable.run(self._display, chain) if scrolls else UiSelector.of(chain))
            except WebDriverError as error:
                # What is to be scrolled may yet appear.
                if error.error != "no such element":
                    raise
        return selectors

    def _matching(self, window: Window, top: ViewNode | None, using: str, value: str) -> list[ViewNode]:
        nodes = (top or window.root).walk()
        match using:
            case "xpath":
                return self._select(window, top, value)
            case "id":
                completed = f"{self._package or window.package}:id/{value}"
                ids = (value,) if self._settings.disable_id_locator_autocompletion else (value, completed)
                return [node for node in nodes if node.resource_id in ids]
            case "accessibility id":
                return [node for node in nodes if node.description == value]
            case "class name":
                return [node for node in nodes if node.class_name == value]
        raise WebDriverError("invalid selector", f"Locator Strategy '{using}' is not supported for this session")

    def _select(self, window: Window, top: ViewNode | None, xpath: str) -> list[ViewNode]:
        if top and self._settings.limit_x_path_context_scope:
            window = replace(window, root=top, toast=None)
        if not self._settings.enable_notification_listener:
            window = replace(window, toast=None)
        try:
            return window.select(xpath, top)
        except (etree.XPathError, ValueError) as error:
            raise WebDriverError("invalid selector", f"{xpath!r} is not valid XPath 1.0: {error}") from None
