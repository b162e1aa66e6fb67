"""A history as a small SVG picture: time runs to the right, and each kind of event has a row."""

import math
from collections.abc import Iterable, Iterator
from html import escape
from itertools import accumulate, pairwise
from operator import itemgetter

import allure

from dshm_e2e.core import History, Mark, mask
from dshm_e2e.core.attachments import attach_text

TIMELINE = "Timeline"
ROWS = ("Faults", "Phone", "States", "Shade", "Requests", "Agent")
"""Any other comes below these, and an empty one is left out."""
WIDTH_PX = 860
LEFT_PX = 76
RIGHT_PX = WIDTH_PX - 30
LINE_PX = 21
AXIS_PX = 36
TICK_PX = 70
CHARACTER_PX = 6
LABEL_CHARACTERS = 52
LABELLED_LINES = 4
# A pause much longer than this takes little more room, so that a burst of events stays legible beside a long wait.
BRIEF_S = 0.01

STYLE = (
    "text{font:11px Arial,sans-serif;fill:#222}.row{font-weight:bold}.axis{fill:#666}.end{text-anchor:end}"
    "path{stroke-width:5;stroke-linecap:round}.rule{stroke:#dde;stroke-width:1}"
    ".strike{stroke:#d33;stroke-width:1;stroke-dasharray:2 3}"
    ".plain{stroke:#9ab}.good{stroke:#2a5}.notable{stroke:#e90}.bad{stroke:#d33}"
)

type Span = tuple[int, int]


def attach_history(history: History) -> None:
    allure.attach(draw(history), TIMELINE, allure.attachment_type.SVG)
    attach_text("History", history.text())


def draw(history: History) -> str:
    marks: dict[str, list[Mark]] = {row: [] for row in ROWS}
    for event in history.events:
        for mark in event.marks(history.taken):
            marks.setdefault(mark.row, []).append(mark)
    times = {time for row in marks.values() for mark in row for time in (mark.start, mark.end or mark.start)}
    x = _scale(times or {history.began})
    shapes, top = [], 0
    for name, row in filter(itemgetter(1), marks.items()):
        layout = _RowLayout(top)
        shapes += [shape for mark in sorted(row, key=lambda m: (m.routine, m.start)) for shape in layout.add(mark, x)]
        shapes.append(f'<text class="row" x="6" y="{top + 18}">{name}</text>')
        top = layout.bottom
        shapes.append(f'<path class="rule" d="M0 {top}H{WIDTH_PX}"/>')
    strikes = "".join(sorted({f"M{x[mark.start]} 0V{top}" for mark in marks["Faults"] if mark.tone == "bad"}))
    size = f'width="{WIDTH_PX}" height="{top + AXIS_PX}"'
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" {size} viewBox="0 0 {WIDTH_PX} {top + AXIS_PX}">'
        f'<style>{STYLE}</style><rect {size} fill="#fff"/><path class="strike" d="{strikes}"/>'
        f"{''.join([*shapes, *_axis(x, history.began, top)])}</svg>"
    )


def _scale(times: Iterable[float]) -> dict[float, int]:
    """Where each moment lies, in pixels and in order."""
    ordered = sorted(times)
    steps = [0.0, *accumulate(math.log1p((later - time) / BRIEF_S) for time, later in pairwise(ordered))]
    stretch = (RIGHT_PX - LEFT_PX) / (steps[-1] or 1)
    return {time: LEFT_PX + round(step * stretch) for time, step in zip(ordered, steps, strict=True)}


def _axis(x: dict[float, int], began: float, top: int) -> Iterator[str]:
    free_from = 0
    for time, at in x.items():
        if at >= free_from:
            free_from = at + TICK_PX
            yield f'<path class="rule" d="M{at} {top}v5"/>'
            yield f'<text class="axis" x="{at - 10}" y="{top + 16}">{time - began:.2f}</text>'
    yield f'<text class="axis" x="{LEFT_PX - 10}" y="{top + 31}">Seconds. Long pauses are drawn shorter.</text>'


class _RowLayout:
    """Puts each mark on the first line with room for it and its label. The rest share one more line, unlabelled."""

    def __init__(self, top: int) -> None:
        self._top = top
        self._lines: list[list[Span]] = [[]]
        self._crowd: set[tuple[str, int]] = set()

    @property
    def bottom(self) -> int:
        return self._top + LINE_PX * len(self._lines) + (16 if self._crowd else 8)

    def add(self, mark: Mark, x: dict[float, int]) -> Iterator[str]:
        left, right = x[mark.start], x[mark.end or mark.start]
        label = _shortened(mark.label)
        width = len(label) * CHARACTER_PX
        fits = left + width <= WIDTH_PX
        span = (left, max(right, left + width)) if fits else (min(left, right - width), right)
        if (line := self._claim(span)) is not None:
            y = self._top + LINE_PX * (line + 1)
            place = f'x="{left - 2}"' if fits else f'class="end" x="{right + 2}"'
            yield f'<text {place} y="{y - 6}">{escape(label, quote=False)}</text>{_bar(mark, left, right, y)}'
        elif (spot := (mark.tone, left // 5)) not in self._crowd:
            self._crowd.add(spot)
            yield _bar(mark, left, right, self._top + LINE_PX * LABELLED_LINES + 9)

    def _claim(self, span: Span) -> int | None:
        for number in range(LABELLED_LINES):
            if number == len(self._lines):
                self._lines.append([])
            if all(
                span[1] + CHARACTER_PX < left or right + CHARACTER_PX < span[0] for left, right in self._lines[number]
            ):
                self._lines[number].append(span)
                return number
        return None


def _bar(mark: Mark, left: int, right: int, y: int) -> str:
    return f'<path class="{mark.tone}" d="M{left} {y}H{right}"/>'


def _shortened(label: str) -> str:
    """Masked first, since half a token has no telling shape. XML cannot hold control characters."""
    text = "".join(c if c.isprintable() else " " for c in mask(label[:1000]))
    return text if len(text) <= LABEL_CHARACTERS else f"{text[: LABEL_CHARACTERS - 1]}…"
