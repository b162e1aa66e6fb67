"""The lines that were run by hand, and the scenario that they make."""

import ast
import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from textwrap import indent

from dshm_e2e.core import Mistake, mask
from dshm_e2e.mobile import catalog

FIXTURES = {
    "telegram": "Telegram",
    "topic": "Topic",
    "phone": "Phone",
    "user": "User",
    "chat": "Chat",
    "computer": "Computer",
    "network": "Network",
    "host": "Host",
    "client": "Client",
    "route": "str",
}
INDENT = " " * 4


@dataclass
class _Block:
    head: str
    body: list[str] = field(default_factory=list)

    def text(self) -> str:
        is_empty = all(line.startswith("#") for line in self.body)
        return f"{self.head}\n{indent('\n'.join([*self.body, *['pass'] * is_empty]), INDENT)}"


class RecordedSteps:
    def __init__(self, route: str | None = None, needed: Collection[str] = ()) -> None:
        """`route` is given only if the user chose one. The `needed` fixtures set something up, even if unused."""
        self._route, self._needed = route, needed
        self._open = [_Block("")]

    def add(self, code: str) -> None:
        self._open[-1].body.append(code)

    def add_failed(self, code: str) -> None:
        """It may be the expectation that shows the bug."""
        self.add(f"# This failed by hand:\n{indent(code, '# ', lambda _: True)}")

    def begin_block(self, call: str) -> None:
        self._open.append(_Block(f"with {call}:"))

    def end_block(self, *, struck: bool) -> None:
        """A fault that met nothing would break the scenario, and made no difference to the lines within it."""
        block = self._open.pop()
        self._open[-1].body += [block.text()] if struck else block.body

    def steps(self) -> str:
        """Blocks that are still open end here."""
        inner: list[str] = []
        for block in reversed(self._open[1:]):
            inner = [_Block(block.head, [*block.body, *inner]).text()]
        return mask("\n".join([*self._open[0].body, *inner]))

    def scenario(self, name: str) -> str:
        code = ast.parse(steps := self.steps())
        if not code.body:
            raise Mistake("Nothing has been recorded yet. Do something on the page or at the prompt first.")
        used = {"phone", *self._needed, *names_in(code)} | ({"route"} if self._route else set())
        fixtures = {fixture: kind for fixture, kind in FIXTURES.items() if fixture in used}
        public = sorted((used | {*fixtures.values()}) & catalog.public_names().keys())
        imports = ["import datetime"] * ("datetime" in used) + ["import pytest"] * bool(self._route)
        head = "\n\n".join([*imports, f"from dshm_e2e import {', '.join(public)}"])
        mark = f'@pytest.mark.parametrize("route", ["{self._route}"])\n' if self._route else ""
        parameters = ", ".join(f"{fixture}: {kind}" for fixture, kind in fixtures.items())
        return f"{head}\n\n\n{mark}def {name}({parameters}) -> None:\n{indent(steps, INDENT)}\n"

    def save(self, file: Path) -> None:
        if not re.fullmatch(r"test_\w+\.py", file.name) or not file.stem.isidentifier():
            raise Mistake(f"pytest would not find {file.name}. Give it a name such as test_lost_answer.py.")
        text = self.scenario(file.stem)
        try:
            with file.open("x", encoding="utf-8") as stream:
                stream.write(text)
        except OSError as error:
            raise Mistake(
                f"Cannot write {file}: {error.strerror}. Name a new file in a directory that exists."
            ) from None


def names_in(code: ast.AST) -> set[str]:
    return {node.id for node in ast.walk(code) if isinstance(node, ast.Name)}


def statements(source: str, without: Collection[str]) -> Iterator[str]:
    """Those that do something, and use none of these names. A value that was only looked at does nothing."""
    for each in ast.parse(source).body:
        is_look = isinstance(each, ast.Expr) and not isinstance(each.value, ast.Call)
        if not is_look and names_in(each).isdisjoint(without):
            yield ast.get_source_segment(source, each) or ""
