"""What fingers do on the screen, and when."""

import math
from dataclasses import dataclass, replace
from typing import Literal

TAP_MS = 50
HOLD_MS = 400
"""From here on Android takes a touch for a long press."""
LONG_PRESS_MS = 700
MOVE_MS = 16
FEWEST_MOVES = 8
REST_MS = 200
"""Long enough for the velocity tracker to forget a movement, so that nothing flings."""

type ScreenPoint = tuple[float, float]


@dataclass(frozen=True)
class Contact:
    at_ms: int
    phase: Literal["down", "move", "up"]
    x: float
    y: float
    finger: int = 0


def tap(point: ScreenPoint, hold_ms: int = 0, at_ms: int = 0) -> list[Contact]:
    return [Contact(at_ms, "down", *point), Contact(at_ms + hold_ms, "up", *point)]


def double_tap(point: ScreenPoint) -> list[Contact]:
    return tap(point, TAP_MS) + tap(point, TAP_MS, 3 * TAP_MS)


def glide(start: Contact, end: ScreenPoint, duration_ms: int) -> list[Contact]:
    """The moves that follow `start`, at an even speed."""
    count = max(duration_ms // MOVE_MS, min(FEWEST_MOVES, duration_ms), 1)
    dx, dy = end[0] - start.x, end[1] - start.y
    return [
        Contact(
            start.at_ms + round(share * duration_ms), "move", start.x + share * dx, start.y + share * dy, start.finger
        )
        for share in (step / count for step in range(1, count + 1))
    ]


def stroke(
    start: ScreenPoint, end: ScreenPoint, px_per_s: float, *, hold_ms: int = 0, rest_ms: int = 0, finger: int = 0
) -> list[Contact]:
    """A finger that goes down, holds, moves, rests and is lifted."""
    down = Contact(0, "down", *start, finger)
    duration_ms = max(round(1000 * math.dist(start, end) / px_per_s), FEWEST_MOVES)
    moves = glide(replace(down, at_ms=hold_ms), end, duration_ms)
    last = replace(moves[-1], at_ms=moves[-1].at_ms + rest_ms)
    return [down, *moves, *([last] if rest_ms else []), replace(last, phase="up")]


def moved(contacts: list[Contact], by: ScreenPoint) -> list[Contact]:
    return [replace(each, x=each.x + by[0], y=each.y + by[1]) for each in contacts]
