"""Gestures across an area of the screen."""

from typing import Literal

from dshm_e2e.phone.embedded.screen.nodes import Bounds
from dshm_e2e.phone.embedded.screen.touches import REST_MS, Contact, ScreenPoint, stroke
from dshm_e2e.phone.embedded.system.settings import DENSITY

type Direction = Literal["up", "down", "left", "right"]

OPPOSITE: dict[Direction, Direction] = {"up": "down", "down": "up", "left": "right", "right": "left"}
STEPS = {"left": (-1, 0), "right": (1, 0), "up": (0, -1), "down": (0, 1)}
MARGIN = 0.1
"""The share of the area, at each edge, in which no finger goes down."""

# UiAutomator's speeds, in pixels per second.
DRAG_SPEED = 2500 * DENSITY
SWIPE_SPEED = 5000 * DENSITY
FLING_SPEED = 7500 * DENSITY


def swipe(area: Bounds, direction: Direction, share: float, speed: float = SWIPE_SPEED) -> list[Contact]:
    """The finger moves in this direction from the area's edge, and is lifted while it moves."""
    reach = 1 - 2 * MARGIN
    return stroke(_point(area, direction, -reach / 2), _point(area, direction, reach * (share - 1 / 2)), speed)


def fling(area: Bounds, direction: Direction, speed: float = FLING_SPEED) -> list[Contact]:
    """`direction` is where the content is to go on."""
    return swipe(area, OPPOSITE[direction], 1, speed)


def scroll(area: Bounds, direction: Direction, share: float, speed: float = SWIPE_SPEED) -> list[Contact]:
    """Shows this share of a page more. Its points count from the area's centre, where nothing is likely to float."""
    (x, y), (end_x, end_y) = centre(area), _point(area, direction, -share)
    return stroke((0, 0), (end_x - x, end_y - y), speed, rest_ms=REST_MS)


def pinch(area: Bounds, share: float, speed: float = DRAG_SPEED, *, opening: bool) -> list[Contact]:
    reach = 1 / 2 - MARGIN
    spans = (reach / 10, reach / 10 + share * reach * 9 / 10) if opening else (reach, reach - share * reach * 9 / 10)
    sides: tuple[Direction, ...] = ("left", "right")
    paths = [
        stroke(_point(area, side, spans[0]), _point(area, side, spans[1]), speed, finger=finger)
        for finger, side in enumerate(sides)
    ]
    return [contact for pair in zip(*paths, strict=True) for contact in pair]


def centre(area: Bounds) -> ScreenPoint:
    return _point(area, "up", 0)


def _point(area: Bounds, direction: Direction, share: float) -> ScreenPoint:
    """This share of the area's size away from its centre."""
    (left, top, right, bottom), (across, down) = area, STEPS[direction]
    return (left + right) / 2 + across * share * (right - left), (top + bottom) / 2 + down * share * (bottom - top)
