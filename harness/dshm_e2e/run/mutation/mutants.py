"""Draws mutants from a seed. The same seed and source give the same ones."""

import difflib
import random
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import cycle, islice

from tree_sitter import Node

from dshm_e2e.run.coverage.product import ProductSource
from dshm_e2e.run.mutation import changes, syntax
from dshm_e2e.run.mutation.changes import SourceChange

_TURNS = ("app", "app", "plugin", "app", "app", "relay", "app", "app", "plugin")
_ONLY_LOGGING = ("/diagnostics/", "/dshm_plugin/log.py")
_NAME = re.compile(rb"_?[A-Z][A-Z0-9_]+\b")
_CONSTANT = re.compile(rb"(?:(?:\w+ )*const val )?(%b)(?:: \w+)? = " % _NAME.pattern)
_ZERO_PROPERTY = re.compile(rb"[^=]*\bva[lr] [^=]*= (0L?|false)\b[^=]*")


@dataclass(frozen=True)
class Mutant:
    name: str
    """Its part and its place in that part's draw, such as `app-3`, or the name of the patch that it was given as."""
    part: str
    file: str
    line: int | None
    """A patch that was given has none."""
    what: str
    text: str
    """The whole file, changed."""
    patch: str
    lines: Mapping[str, int]
    """A run meets the change if it reaches one of these. By file, with bit N for line N."""


def counts(total: int) -> Counter[str]:
    """How many each part gets."""
    return Counter(islice(cycle(_TURNS), total))


class MutantDraw:
    """All changes to one part, in the order that the seed gives them. Each is as likely as any other."""

    def __init__(self, source: ProductSource, part: str, seed: int) -> None:
        self._part, self._source, self._seed = part, source, seed

    @cached_property
    def _changes(self) -> list[SourceChange]:
        files = self._source.of_part(self._part)
        names = [name for name in files if not any(map(name.count, _ONLY_LOGGING))]
        drawn = [change for name in names for change in changes.possible(name, files[name])]
        random.Random(f"{self._seed} {self._part}").shuffle(drawn)
        return drawn

    def __len__(self) -> int:
        return len(self._changes)

    def __iter__(self) -> Iterator[Mutant]:
        return map(self.numbered, range(1, len(self) + 1))

    def numbered(self, number: int) -> Mutant:
        change = self._changes[number - 1]
        file, node, old = change.file, change.node, self._source.files[change.file]
        new = (old[: node.start_byte] + change.replacement.encode() + old[node.end_byte :]).decode()
        diff = difflib.unified_diff(_lines(old.decode()), _lines(new), f"a/{file}", f"b/{file}")
        name, line = f"{self._part}-{number}", node.start_point.row + 1
        return Mutant(name, self._part, file, line, change.what, new, "".join(diff), self._lines_of(change))

    def _lines_of(self, change: SourceChange) -> dict[str, int]:
        """A constant's own line never runs in Kotlin, and always does in Python, so its uses stand for it."""
        lines: dict[str, int] = {}
        waiting, followed = [(change.file, change.node)], set()
        while waiting:
            file, node = waiting.pop()
            statement = syntax.statement_of(node)
            if not (constant := _CONSTANT.match(statement.text or b"")):
                # Kotlin has no code for a property that starts at zero, so its class stands for it.
                if _ZERO_PROPERTY.fullmatch(statement.text or b"") and statement.parent:
                    statement = node = statement.parent if statement.parent.type == "class_body" else statement
                first, last = statement.start_point.row + 1, node.end_point.row + 1
                lines[file] = lines.get(file, 0) | ((2 << last) - (1 << first))
            elif (name := constant[1]) not in followed:
                followed.add(name)
                is_private = constant[0].startswith((b"private", b"_"))
                waiting += [use for use in self._uses.get(name, ()) if use[0] == file or not is_private]
        return lines

    @cached_property
    def _uses(self) -> dict[bytes, list[tuple[str, Node]]]:
        """Of each name in capitals, also in a Kotlin string. The plugin uses the relay's constants too."""
        found: dict[bytes, list[tuple[str, Node]]] = {}
        for file, text in self._source.files.items():
            if file.endswith(".kt") == (self._part == "app"):
                for node in syntax.working_nodes(syntax.parse(file, text)):
                    if node.type in ("identifier", "string_content") and (name := _NAME.match(node.text or b"")):
                        found.setdefault(name[0], []).append((file, node))
        return found


def _lines(text: str) -> list[str]:
    """Split as git does it, and not also at form feeds and the like."""
    return re.findall(r".*\n", text)
