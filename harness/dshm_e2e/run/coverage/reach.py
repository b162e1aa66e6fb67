"""Which recorded lines a run must have reached for a change of one source file to matter to it."""

import difflib
import re
from collections.abc import Collection, Iterable, Sequence

from dshm_e2e.run.coverage.product import PARTS

ANY_LINE = -1
"""As a set of lines, in which bit N stands for line N."""

_FUNCTION = re.compile(r"\s*((@\w+|private|internal|protected|override|open|suspend|async|operator) )*(def|fun) ")


def affecting(edits: Iterable[tuple[str, str, str]], files: Collection[str]) -> dict[str, int]:
    """By file, the lines by which a run meets these edits. Each is one of `files`, with its old and its new text."""
    lines: dict[str, int] = {}
    for name, then, now in edits:
        if (bits := of_change(then, now)) is not None:
            lines[name] = lines.get(name, 0) | bits
        else:
            # The plugin imports the relay's wire format, so those two count as one part.
            is_app = name.startswith(PARTS["app"])
            lines |= {file: ANY_LINE for file in files if file.startswith(PARTS["app"]) == is_app}
    return lines


def of_change(before: str, after: str) -> int | None:
    """The lines of the functions whose bodies have changed. None if anything else has, such as a constant or a class.

    Lines that only declare are never reached, and what they declare may be used in any other file.
    """
    old, new, lines = before.splitlines(), after.splitlines(), 0
    for kind, start, end, new_start, new_end in difflib.SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        touched = [line for line in (*old[start:end], *new[new_start:new_end]) if line.strip()]
        if kind != "equal" and touched:
            if not (body := _body_around(old, start, min(map(_depth, touched)))):
                return None
            lines |= sum(1 << (index + 1) for index in body)
    return lines


def _body_around(lines: Sequence[str], start: int, depth: int) -> range | None:
    """Of the outermost function, since a nested one may be inlined. The formatters hold each line to its depth."""
    head = None
    for index in reversed(range(start)):
        if lines[index].strip() and _depth(lines[index]) < depth and not _goes_on(lines[index]):
            depth = _depth(lines[index])
            head = index if _FUNCTION.match(lines[index]) else head
    if head is None:
        return None
    outside = (at for at in range(head + 1, len(lines)) if lines[at].strip() and not _goes_on(lines[at]))
    end = next((at for at in outside if _depth(lines[at]) <= _depth(lines[head])), len(lines))
    # A parameter's default is worked out by whoever defines or calls the function.
    opened = next((at for at in range(head, end) if not lines[at].rstrip().endswith(("(", ","))), end)
    return range(opened + 1, end) if opened < start else None


def _goes_on(line: str) -> bool:
    """The end of a head that takes several lines."""
    return line.lstrip().startswith(")")


def _depth(line: str) -> int:
    return len(line) - len(line.lstrip())
