"""Reads the agent's Markdown as stretches of plain text, each with the tags that Telegram is to put around it.

Tags come only from here, never from the text, and a link shows its address.
"""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

MAX_NESTING = 20
INLINE_TAGS = {"strong": "b", "em": "i", "s": "s"}
QUOTE = "blockquote"

# One definition may be referred to thousands of times, so references stay as they were written.
_PARSER = (
    MarkdownIt("commonmark", {"html": False, "maxNesting": MAX_NESTING})
    .enable(["strikethrough", "table"])
    .disable("reference")
)

type Tags = tuple[str, ...]
"""What stands between the angle brackets of each opening tag, outermost first."""


class Span(NamedTuple):
    text: str
    tags: Tags = ()


def spans(markdown: str) -> list[Span]:
    source = re.sub(r"\r\n?", "\n", markdown.removeprefix("\ufeff"))
    tokens = _PARSER.parse(source)
    # The parser drops blocks that lie deeper, and emphasis has no bound at all.
    if _is_too_deep(tokens):
        return [Span(source)]
    found = list(_Blocks(source.split("\n")).joined(SyntaxTreeNode(tokens).children, (), ""))
    return found if any(span.text.strip() for span in found) else [Span(source)]


def as_code(tags: Tags) -> Tags:
    """Telegram has no bold or italic code."""
    return (QUOTE, "code") if QUOTE in tags else ("code",)


def _is_too_deep(tokens: Sequence[Token]) -> bool:
    return any(token.level >= MAX_NESTING - 1 or _is_too_deep(token.children or ()) for token in tokens)


class _Blocks:
    def __init__(self, lines: Sequence[str]) -> None:
        self._lines = lines

    def joined(self, nodes: Sequence[SyntaxTreeNode], tags: Tags, indent: str, gap: str = "\n\n") -> Iterator[Span]:
        for index, node in enumerate(nodes):
            if index:
                yield Span(gap + indent, tags)
            yield from self._block(node, tags, indent)

    def _block(self, node: SyntaxTreeNode, tags: Tags, indent: str) -> Iterator[Span]:
        match node.type:
            case "fence" | "code_block":
                language = re.match(r"[A-Za-z0-9+#-]{1,32}(?!\S)", node.info.strip())
                code = [f'code class="language-{language[0]}"'] if language else []
                yield Span(node.content.removesuffix("\n"), (*tags, "pre", *code))
            case "table" if node.map:
                yield Span("\n".join(self._lines[slice(*node.map)]), (*tags, "pre"))
            case "blockquote":
                yield from self.joined(node.children, _with(tags, QUOTE), indent)
            case "bullet_list" | "ordered_list":
                yield from self.joined(node.children, tags, indent, "\n")
            case "list_item":
                yield Span(f"{node.info}. " if node.info else "• ", tags)
                yield from self.joined(node.children, tags, indent + "  ", "\n")
            case "hr":
                yield Span("———", tags)
            case "heading":
                yield from _inline(node, _with(tags, "b"))
            case _:
                yield from _inline(node, tags)


def _inline(parent: SyntaxTreeNode, tags: Tags) -> Iterator[Span]:
    for node in parent.children:
        match node.type:
            case "text" | "text_special":
                yield Span(node.content, tags)
            case "softbreak" | "hardbreak":
                yield Span("\n", tags)
            case "code_inline":
                yield Span(node.content, as_code(tags))
            case "link" if node.markup != "autolink":
                yield from _inline(node, tags)
                yield _address(str(node.attrs["href"]), node, tags)
            case "image":
                yield Span(node.content, tags)
                yield _address(str(node.attrs["src"]), node, tags)
            case kind:
                yield from _inline(node, _with(tags, INLINE_TAGS[kind]) if kind in INLINE_TAGS else tags)


def _address(url: str, link: SyntaxTreeNode, tags: Tags) -> Span:
    is_shown = not url or [each.content for each in link.children] == [url]
    return Span("" if is_shown else f" ({url})", tags)


def _with(tags: Tags, tag: str) -> Tags:
    return tags if tag in tags else (*tags, tag)
