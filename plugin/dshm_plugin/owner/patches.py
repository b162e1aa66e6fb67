"""Edits the text of DSH's list of patches in place, so that every character which the owner wrote stays as it is."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from ruamel.yaml import YAML, MappingNode, Node, ScalarNode, SequenceNode
from ruamel.yaml.error import YAMLError

_UNUSUAL = "is laid out in a way that cannot be edited safely; write it as a plain list, one patch after each dash"


class Uneditable(Exception):
    """Says what is wrong with the file."""


def with_entry(text: str, entry: Mapping[str, object]) -> str:
    """The entry is one line of JSON, which is YAML too, and takes the place of any other with its id."""
    patch = json.dumps({"insert": [entry]}, ensure_ascii=False)
    (wanted,) = _values(f"[{patch}]")
    if wanted in _values(text):
        return text
    text = without(text, str(entry["id"]))
    return _checked(_appended(text, patch), [*_values(text), wanted])


def without(text: str, entry_id: str) -> str:
    while found := next(_places(_parse(text), entry_id), None):
        root, sequence, index = found
        shorter = _cut(text, sequence, index)
        del sequence.value[index]
        # DSH wants a list, even if it is empty.
        text = _checked(shorter if _parse(shorter) else shorter + "[]" + _newline(text), _plain(root))
    return text


def _parse(text: str) -> SequenceNode | None:
    try:
        root = YAML().compose(text)
    except YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        raise Uneditable(f"is not valid YAML{f' (line {mark.line + 1})' if mark else ''}") from None
    if root is None or (isinstance(root, ScalarNode) and not root.value):
        return None
    if not isinstance(root, SequenceNode):
        raise Uneditable("must hold a list of patches")
    return root


def _values(text: str) -> list[Any]:
    return list(_plain(root)) if (root := _parse(text)) else []


def _plain(node: Node) -> Any:
    """Nothing is constructed, since DSH has tags of its own."""
    if isinstance(node, MappingNode):
        return {str(_plain(key)): _plain(value) for key, value in node.value}
    return list(map(_plain, node.value)) if isinstance(node, SequenceNode) else node.value


def _checked(text: str, expected: list[Any]) -> str:
    try:
        if _values(text) == expected:
            return text
    except Uneditable:
        pass
    raise Uneditable(_UNUSUAL)


def _places(root: SequenceNode | None, entry_id: str) -> Iterator[tuple[SequenceNode, SequenceNode, int]]:
    """The root, and the list and position of what must go: an entry, or its whole patch if it is alone there."""
    if root is None:
        return
    for number, patch in enumerate(root.value):
        inserted = _child(patch, "insert")
        for index, entry in enumerate(inserted.value if isinstance(inserted, SequenceNode) else ()):
            if (found := _child(entry, "id")) and found.value == entry_id:
                yield (root, root, number) if len(inserted.value) == 1 else (root, inserted, index)


def _child(node: Node, name: str) -> Any:
    pairs = node.value if isinstance(node, MappingNode) else ()
    return next((value for key, value in pairs if key.value == name), None)


def _appended(text: str, patch: str) -> str:
    root, newline = _parse(text), _newline(text)
    if root and root.flow_style:
        at = root.value[-1].end_mark.index if root.value else root.start_mark.index + 1
        return f"{text[:at]}{', ' if root.value else ''}{patch}{text[at:]}"
    at = root.end_mark.index if root else len(text)
    gap = "" if text[:at].lstrip("\ufeff")[-1:] in ("", "\n") else newline
    return f"{text[:at]}{gap}{' ' * root.start_mark.column if root else ''}- {patch}{newline}{text[at:]}"


def _cut(text: str, sequence: SequenceNode, index: int) -> str:
    items = sequence.value
    start, end = items[index].start_mark.index, _end(items[index])
    if not sequence.flow_style:
        line = text.rfind("\n", 0, text.rfind("-", 0, start)) + 1
        start, end = line or int(text.startswith("\ufeff")), text.find("\n", end) + 1 or len(text)
    elif index:
        start = items[index - 1].end_mark.index
    elif len(items) > 1:
        end = items[1].start_mark.index
    return text[:start] + text[end:]


def _end(node: Node) -> int:
    """A block's own end lies past the comments that follow it, which belong to the owner."""
    if isinstance(node, MappingNode | SequenceNode) and not node.flow_style:
        return _end(node.value[-1][1] if isinstance(node, MappingNode) else node.value[-1])
    return int(node.end_mark.index)


def _newline(text: str) -> str:
    return "\r\n" if "\r\n" in text else "\n"
