"""W3C actions, turned into what fingers and keys do."""

import asyncio
import itertools
from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import BaseModel, BeforeValidator, Field

from dshm_e2e.phone.embedded.screen import touches
from dshm_e2e.phone.embedded.screen.display import Display, InputEvent
from dshm_e2e.phone.embedded.screen.keys import KeyStroke
from dshm_e2e.phone.embedded.screen.touches import Contact, ScreenPoint
from dshm_e2e.phone.embedded.webdriver import elements, key_values
from dshm_e2e.phone.embedded.webdriver.elements import ElementId
from dshm_e2e.phone.embedded.webdriver.errors import WebDriverError

LONGEST_MS = 300_000
MOST_FINGERS = 10
ALLOWED = {
    "none": {"pause"},
    "key": {"pause", "keyDown", "keyUp"},
    "pointer": {"pause", "pointerDown", "pointerMove", "pointerUp"},
}

type Coordinate = Annotated[float, Field(ge=-100_000, le=100_000)]


class SourceAction(BaseModel):
    type: str
    duration: Annotated[float, Field(ge=0, le=LONGEST_MS)] | None = None
    origin: Annotated[str | None, BeforeValidator(elements.unwrapped)] = None
    x: Coordinate = 0
    y: Coordinate = 0
    value: str = ""
    button: Literal[0] = 0


class InputSource(BaseModel):
    """As in the driver, a mouse or a pen is a finger."""

    type: Literal["none", "key", "pointer"]
    id: str
    actions: list[SourceAction]


@dataclass(frozen=True)
class HeldInput:
    """What one chain of actions leaves to the next."""

    places: dict[str, ScreenPoint]
    fingers: dict[str, int]
    """By source, for those that are down."""
    keys: list[str]


class ActionPlayer:
    def __init__(self, display: Display) -> None:
        self._display = display
        self._held = HeldInput({}, {}, [])

    async def perform(self, sources: list[InputSource]) -> None:
        """A faulty chain does nothing."""
        for source in sources:
            if wrong := {action.type for action in source.actions} - ALLOWED[source.type]:
                raise WebDriverError("invalid argument", f"A {source.type} source has no action '{min(wrong)}'")
        held = HeldInput(dict(self._held.places), dict(self._held.fingers), list(self._held.keys))
        events: list[InputEvent] = []
        now_ms = 0
        for tick in itertools.zip_longest(*(source.actions for source in sources)):
            for source, action in zip(sources, tick, strict=True):
                if action and action.type.startswith("pointer"):
                    events += await self._point(held, source.id, action, now_ms)
                elif action and action.type.startswith("key"):
                    events += _strike(held.keys, action.value, now_ms, down=action.type == "keyDown")
            now_ms += round(max(action.duration or 0 for action in tick if action))
            if now_ms > LONGEST_MS:
                raise WebDriverError("invalid argument", f"The actions last longer than {LONGEST_MS // 1000} s")
        events.sort(key=lambda event: event.at_ms)
        await asyncio.sleep(events[0].at_ms / 1000 if events else 0)
        self._held = held
        await self._display.play(events)
        await asyncio.sleep((now_ms - (events[-1].at_ms if events else 0)) / 1000)

    async def release(self) -> None:
        held, self._held = self._held, HeldInput({}, {}, [])
        events: list[InputEvent] = [
            Contact(0, "up", *held.places[name], finger) for name, finger in held.fingers.items()
        ]
        for value in held.keys[::-1]:
            events += _strike(held.keys, value, 0, down=False)
        if events:
            await self._display.play(events)

    async def _point(self, held: HeldInput, source: str, action: SourceAction, now_ms: int) -> list[Contact]:
        place, finger = held.places.setdefault(source, (0, 0)), held.fingers.get(source)
        if action.type == "pointerMove":
            x, y = await self._origin(action.origin, place)
            end = held.places[source] = x + action.x, y + action.y
            if finger is not None:
                return touches.glide(Contact(now_ms, "move", *place, finger), end, round(action.duration or 0))
        elif action.type == "pointerDown" and finger is None:
            self._display.check_on_screen(*place)
            if not (free := set(range(MOST_FINGERS)) - set(held.fingers.values())):
                raise WebDriverError("invalid argument", f"The screen feels at most {MOST_FINGERS} fingers")
            return [Contact(now_ms, "down", *place, held.fingers.setdefault(source, min(free)))]
        elif action.type == "pointerUp" and finger is not None:
            return [Contact(now_ms, "up", *place, held.fingers.pop(source))]
        return []

    async def _origin(self, origin: str | None, place: ScreenPoint) -> ScreenPoint:
        if origin is None or origin == "viewport":
            return 0, 0
        return place if origin == "pointer" else (await self._display.locate(*ElementId.parse(origin)))[1].centre


def _strike(held: list[str], value: str, now_ms: int, *, down: bool) -> list[KeyStroke]:
    code = key_values.code(value)
    if not down and value not in held:
        return []
    held[:] = [each for each in held if each != value] + [value] * down
    return [KeyStroke(now_ms, code, down, key_values.meta_state(value, held))]
