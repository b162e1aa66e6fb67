"""UiAutomator's `UiScrollable`: a locator that scrolls while it is read."""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from dshm_e2e.phone.embedded.screen import swipes
from dshm_e2e.phone.embedded.screen.display import Display
from dshm_e2e.phone.embedded.screen.nodes import ViewNode, Window
from dshm_e2e.phone.embedded.screen.swipes import Direction
from dshm_e2e.phone.embedded.webdriver.errors import WebDriverError
from dshm_e2e.phone.embedded.webdriver.finding.java_calls import CallChain, JavaCall, invalid
from dshm_e2e.phone.embedded.webdriver.finding.ui_selector import SelectorSearch, UiSelector

SEARCH_SWIPES = 30
DEAD_ZONE = 0.1
FLING_DEADLINE_S = 10


class UiScrollable:
    def __init__(self, display: Display, container: UiSelector) -> None:
        self._display = display
        self._container = container
        self._forward: Direction = "down"
        self._dead_zone = DEAD_ZONE
        self.search_swipes = SEARCH_SWIPES

    @classmethod
    async def run(cls, display: Display, chain: CallChain) -> UiSelector:
        """Scrolls as the chain says, and returns the selector of what it stands for. A faulty chain scrolls nothing."""
        constructor, *calls = chain.calls
        match constructor.arguments:
            case (CallChain() as argument,):
                scrollable = cls(display, result := UiSelector.of(argument))
            case _:
                raise invalid("`new UiScrollable` takes one UiSelector")
        for step, selector in [scrollable._plan(call) for call in calls]:
            if step:
                await step()
            result = selector or result
        return result

    async def bring_into_view(self, wanted: UiSelector) -> None:
        if await self._find(wanted):
            return
        await self._sweep(self._backward, self.search_swipes)
        for _ in range(self.search_swipes):
            if await self._find(wanted) or not await self._move(self._forward):
                break
        await self._show_whole(wanted)

    @property
    def _backward(self) -> Direction:
        return swipes.OPPOSITE[self._forward]

    def _plan(self, call: JavaCall) -> tuple[Callable[[], Awaitable[object]] | None, UiSelector | None]:
        """What the call does, and what it finds. The count of a swipe's steps sets only its speed."""
        sweep = partial(self._sweep, fling=call.name.startswith("fling"))
        match call.name, *call.arguments:
            case ("setAsHorizontalList" | "setAsVerticalList",):
                self._forward = "right" if "Horizontal" in call.name else "down"
            case "setMaxSearchSwipes", int(count):
                self.search_swipes = count
            case "setSwipeDeadZonePercentage", float(share) if 0 <= share < 1 / 2:
                self._dead_zone = share
            case ("scrollForward" | "flingForward",) | ("scrollForward", int()):
                return partial(sweep, self._forward, 1), None
            case ("scrollBackward" | "flingBackward",) | ("scrollBackward", int()):
                return partial(sweep, self._backward, 1), None
            case ("scrollToEnd" | "flingToEnd", int(count)) | ("scrollToEnd", int(count), int()):
                return partial(sweep, self._forward, count), None
            case ("scrollToBeginning" | "flingToBeginning", int(count)) | ("scrollToBeginning", int(count), int()):
                return partial(sweep, self._backward, count), None
            case "getChild", CallChain() as child:
                return None, self._container.followed_by(UiSelector.of(child))
            case "getChildByInstance", CallChain() as child, int(number):
                return None, self._container.followed_by(UiSelector.of(child).called(JavaCall("instance", (number,))))
            case "getChildByText" | "getChildByDescription", CallChain() as child, str(text), *scroll if scroll in (
                [],
                [True],
                [False],
            ):
                label = _by("text" if call.name == "getChildByText" else "descriptionContains", text)
                step = partial(self.bring_into_view, self._container.followed_by(label))
                return step if all(scroll) else None, self._container.followed_by(
                    replace(UiSelector.of(child), holding=label)
                )
            case "scrollIntoView", CallChain() as wanted:
                return self._seeking(UiSelector.of(wanted))
            case "scrollTextIntoView", str(text):
                return self._seeking(_by("text", text))
            case "scrollDescriptionIntoView", str(text):
                return self._seeking(_by("description", text))
            case _:
                raise invalid(f"UiScrollable has no method `{call.name}` that takes these arguments")
        return None, None

    def _seeking(self, wanted: UiSelector) -> tuple[Callable[[], Awaitable[object]], UiSelector]:
        return partial(self.bring_into_view, wanted), wanted

    async def _sweep(self, direction: Direction, times: int, *, fling: bool = False) -> None:
        for _ in range(times):
            if not await self._move(direction, fling=fling):
                break

    async def _move(self, direction: Direction, share: float | None = None, *, fling: bool = False) -> bool:
        """Whether there was more to see that way."""
        window, node = await self._locate()
        if direction not in node.scrolls:
            return False
        if fling:
            await self._display.play(swipes.fling(node.bounds, direction))
            await self._display.await_stillness(FLING_DEADLINE_S)
        else:
            contacts = swipes.scroll(node.bounds, direction, share or 1 - 2 * self._dead_zone)
            await self._display.touch(window.owner, node.handle, contacts, hurried=True)
        return True

    async def _show_whole(self, wanted: UiSelector) -> None:
        """A match that the far edge cuts is moved clear of it."""
        edge = 3 if self._forward == "down" else 2
        window, container = await self._locate()
        node = SelectorSearch(window).first(wanted)
        if node and node.bounds[edge] >= container.bounds[edge]:
            await self._move(self._forward, 2 * DEAD_ZONE)

    async def _find(self, selector: UiSelector) -> ViewNode | None:
        return SelectorSearch(await self._display.window()).first(selector)

    async def _locate(self) -> tuple[Window, ViewNode]:
        window = await self._display.window()
        if (node := SelectorSearch(window).first(self._container)) is None:
            raise WebDriverError("no such element", "Nothing on the screen matches the selector of the UiScrollable")
        return window, node


def _by(method: str, text: str) -> UiSelector:
    return UiSelector().called(JavaCall(method, (text,)))
