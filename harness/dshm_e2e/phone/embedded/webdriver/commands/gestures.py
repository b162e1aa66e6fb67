"""The commands that touch the screen, on an element or at coordinates."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, PositiveInt

from dshm_e2e.phone.embedded.screen import swipes, touches
from dshm_e2e.phone.embedded.screen.display import Display
from dshm_e2e.phone.embedded.screen.nodes import Bounds, ViewNode
from dshm_e2e.phone.embedded.screen.swipes import DRAG_SPEED, FLING_SPEED, SWIPE_SPEED, Direction
from dshm_e2e.phone.embedded.screen.touches import LONG_PRESS_MS, Contact, ScreenPoint
from dshm_e2e.phone.embedded.webdriver.actions import LONGEST_MS
from dshm_e2e.phone.embedded.webdriver.elements import ElementId
from dshm_e2e.phone.embedded.webdriver.errors import WebDriverError
from dshm_e2e.phone.embedded.webdriver.finding import java_calls
from dshm_e2e.phone.embedded.webdriver.finding.finder import NOT_FOUND
from dshm_e2e.phone.embedded.webdriver.finding.java_calls import JavaCall
from dshm_e2e.phone.embedded.webdriver.finding.ui_scrollable import FLING_DEADLINE_S, SEARCH_SWIPES, UiScrollable
from dshm_e2e.phone.embedded.webdriver.finding.ui_selector import UiSelector

AREA = ("left", "top", "width", "height")

type Way = Annotated[Direction, BeforeValidator(lambda text: str(text).lower())]
type Share = Annotated[float, Field(gt=0, le=1)]
type Pages = Annotated[float, Field(gt=0, le=100)]
type Speed = Annotated[float, Field(ge=10, allow_inf_nan=False)]
type Pixels = Annotated[float, Field(ge=-10_000, le=10_000)] | None


@dataclass(frozen=True)
class GestureCommands:
    display: Display

    async def click_gesture(self, element_id: str | None = None, x: Pixels = None, y: Pixels = None) -> None:
        await self._at(element_id, x, y, touches.tap((0, 0)))

    async def double_click_gesture(self, element_id: str | None = None, x: Pixels = None, y: Pixels = None) -> None:
        await self._at(element_id, x, y, touches.double_tap((0, 0)))

    async def long_click_gesture(
        self,
        element_id: str | None = None,
        x: Pixels = None,
        y: Pixels = None,
        duration: Annotated[int, Field(ge=0, le=LONGEST_MS)] = LONG_PRESS_MS,
    ) -> None:
        await self._at(element_id, x, y, touches.tap((0, 0), duration))

    async def drag_gesture(
        self,
        end_x: Pixels,
        end_y: Pixels,
        element_id: str | None = None,
        start_x: Pixels = None,
        start_y: Pixels = None,
        speed: Speed = DRAG_SPEED,
    ) -> None:
        start, end = await self._point(element_id, start_x, start_y), await self._point(None, end_x, end_y)
        await self.display.play(touches.stroke(start, end, speed, hold_ms=LONG_PRESS_MS))

    async def swipe_gesture(
        self,
        direction: Way,
        percent: Share,
        element_id: str | None = None,
        speed: Speed = SWIPE_SPEED,
        **area: Pixels,
    ) -> None:
        await self.display.play(swipes.swipe(await self._area(element_id, area), direction, percent, speed))

    async def scroll_gesture(
        self,
        direction: Way,
        percent: Pages,
        element_id: str | None = None,
        speed: Speed = SWIPE_SPEED,
        **area: Pixels,
    ) -> bool:
        bounds = await self._area(element_id, area)
        contacts = swipes.scroll(bounds, direction, percent, speed)
        if element_id:
            await self.display.touch(*ElementId.parse(element_id), contacts, hurried=True)
        else:
            await self.display.play(touches.moved(contacts, swipes.centre(bounds)), hurried=True)
        return await self._goes_on(element_id, bounds, direction)

    async def fling_gesture(
        self, direction: Way, element_id: str | None = None, speed: Speed = FLING_SPEED, **area: Pixels
    ) -> bool:
        bounds = await self._area(element_id, area)
        await self.display.play(swipes.fling(bounds, direction, speed))
        await self.display.await_stillness(FLING_DEADLINE_S)
        return await self._goes_on(element_id, bounds, direction)

    async def pinch_open_gesture(
        self, percent: Share, element_id: str | None = None, speed: Speed = DRAG_SPEED, **area: Pixels
    ) -> None:
        await self.display.play(swipes.pinch(await self._area(element_id, area), percent, speed, opening=True))

    async def pinch_close_gesture(
        self, percent: Share, element_id: str | None = None, speed: Speed = DRAG_SPEED, **area: Pixels
    ) -> None:
        await self.display.play(swipes.pinch(await self._area(element_id, area), percent, speed, opening=False))

    async def scroll(
        self,
        strategy: Literal["accessibility id", "class name", "-android uiautomator"],
        selector: str,
        element_id: str | None = None,
        max_swipes: PositiveInt = SEARCH_SWIPES,
    ) -> None:
        container = UiSelector().called(JavaCall("scrollable", (True,)))
        if element_id:
            window, node = await self.display.locate(*ElementId.parse(element_id))
            bounds = window.attributes(node)["bounds"]
            container = replace(container, tests={**container.tests, "bounds": lambda each: each["bounds"] == bounds})
        method = {"accessibility id": "description", "class name": "className"}.get(strategy)
        wanted = (
            UiSelector().called(JavaCall(method, (selector,)))
            if method
            else UiSelector.of(java_calls.parse(selector)[0])
        )
        scrollable = UiScrollable(self.display, container)
        scrollable.search_swipes = max_swipes
        await scrollable.bring_into_view(wanted)
        if not wanted.find_all(await self.display.window()):
            raise WebDriverError("no such element", NOT_FOUND)

    async def _at(self, element_id: str | None, x: Pixels, y: Pixels, contacts: list[Contact]) -> None:
        if element_id and x is None and y is None:
            await self.display.touch(*ElementId.parse(element_id), contacts)
        else:
            await self.display.play(touches.moved(contacts, await self._point(element_id, x, y)))

    async def _point(self, element_id: str | None, x: Pixels, y: Pixels) -> ScreenPoint:
        """With an element, the coordinates count from its top left corner."""
        node = await self._node(element_id) if element_id else None
        if node and x is None and y is None:
            return node.centre
        if x is None or y is None:
            raise WebDriverError("invalid argument", "Give an elementId, or both coordinates")
        point = (node.bounds[0] + x, node.bounds[1] + y) if node else (x, y)
        self.display.check_on_screen(*point)
        return point

    async def _area(self, element_id: str | None, area: dict[str, Pixels]) -> Bounds:
        if unknown := area.keys() - set(AREA):
            raise WebDriverError("invalid argument", f"This gesture has no parameter '{min(unknown)}'")
        if element_id:
            return (await self._node(element_id)).bounds
        if area.keys() != set(AREA):
            raise WebDriverError("invalid argument", "Give an elementId, or left, top, width and height")
        left, top, width, height = (int(area[name] or 0) for name in AREA)
        if min(width, height) <= 0:
            raise WebDriverError("invalid argument", "The area's width and height must be above zero")
        self.display.check_on_screen(left + width / 2, top + height / 2)
        return left, top, left + width, top + height

    async def _goes_on(self, element_id: str | None, area: Bounds, direction: Direction) -> bool:
        if element_id:
            return direction in (await self._node(element_id)).scrolls
        nodes = (await self.display.window()).root.walk()
        return any(direction in node.scrolls and node.holds(*swipes.centre(area)) for node in nodes)

    async def _node(self, element_id: str) -> ViewNode:
        return (await self.display.locate(*ElementId.parse(element_id)))[1]
