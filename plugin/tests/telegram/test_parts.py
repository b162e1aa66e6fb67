import re

import pytest
from hypothesis import given
from hypothesis import strategies as st
from quick import quick

from dshm_e2e.mobile.telegram import detection
from dshm_e2e.mobile.telegram import markup as bot_api
from dshm_plugin.telegram.parts import CUT_SHORT, MAX_ANSWER_BYTES, split

RUN = "1a2b3c4d-0000-5000-8000-000000000000"
SYNTAX = ["**", "*", "_", "~~", "`", "\n```\n", "\n> ", "\n- ", "\n# ", "\n", "\n\n", " ", "|", "\\", "[", "]", "!"]
HTML = ["<", ">", "&", "<Б>", "</Б>", '"']
WORDS = ["слово", "😀", "Ж" * 700, "й\u0301" * 900, "😀" * 1000]


def bodies(markdown, **more):
    return [part.text.partition("\n")[2] for part in split(RUN, markdown, **more)]


def shown(markdown):
    """Checks each part by the stand-in's parser and limits, and returns what a reader sees."""
    parts, texts = split(RUN, markdown), []
    for number, part in enumerate(parts, 1):
        text, entities = bot_api.parse(part.text)
        assert len(entities + detection.detect(text, entities)) <= 100
        label, _, body = text.partition("\n")
        assert label == f"Run 1a2b3c4d · part {number}/{len(parts)}"
        assert body.strip()
        assert bot_api.utf16_units(body) <= 3800
        assert len(part.text.encode()) <= 32768
        assert part.as_plain() == (text, False)
        texts.append(body)
    assert len(parts) <= 256
    return texts


@pytest.mark.parametrize(
    ("markdown", "html"),
    [
        ("**a *b* `c`** ~~d~~", "<b>a <i>b</i> </b><code>c</code> <s>d</s>"),
        ("# Title\ntext\nmore", "<b>Title</b>\n\ntext\nmore"),
        ("3. a\n   - b\n4. c", "3. a\n  • b\n4. c"),
        ("> a\n> > **b**", "<blockquote>a\n\n<b>b</b></blockquote>"),
        ("```py\nif a < b:\n\tpass\n```", '<pre><code class="language-py">if a &lt; b:\n\tpass</code></pre>'),
        ('```"><b>\nx\n```', "<pre>x</pre>"),
        ("a | b\n--|--\n1 | 2", "<pre>a | b\n--|--\n1 | 2</pre>"),
        ("[bank](https://evil.example) <https://a.example>", "bank (https://evil.example) https://a.example"),
        ("![chart](c.png) [https://a.example](https://a.example)", "chart (<code>c.png</code>) https://a.example"),
        ("<tg-spoiler>x</tg-spoiler> &lt;b&gt;", "&lt;tg-spoiler&gt;x&lt;/tg-spoiler&gt; &lt;b&gt;"),
        ("\ufeff# a\r\n\r\nb\r\n", "<b>a</b>\n\nb"),
        ("```\n```", "```\n```"),
        ("See src/main.py. Or a\\_b.sh, e.g. 1.5", "See <code>src/main.py</code>. Or <code>a_b.sh</code>, e.g. 1.5"),
        ("**in README.md** пример.рф", "<b>in </b><code>README.md</code> <code>пример.рф</code>"),
        ("@property /tmp and/or /etc/hosts", "<code>@property</code> <code>/tmp</code> and/or /etc/hosts"),
        ("https://a.example/b.py www.a.example `c.py`", "https://a.example/b.py www.a.example <code>c.py</code>"),
    ],
)
def test_markdown_becomes_telegrams_html(markdown, html):
    assert bodies(markdown) == [html]


def test_the_plugins_own_words_are_neither_markdown_nor_html():
    assert bodies("a", before="*<b>*", after="`x`") == ["<i>*&lt;b&gt;*</i>\n\na\n\n<i>`x`</i>"]


@quick
@given(st.lists(st.sampled_from(SYNTAX + HTML + WORDS), max_size=40))
def test_any_answer_gives_valid_parts_and_loses_no_letter(pieces):
    markdown = "Начало " + "".join(pieces)[: MAX_ANSWER_BYTES // 4 - 8]
    letters = re.compile("[А-я😀\u0301]")

    assert letters.findall("".join(shown(markdown))) == letters.findall(markdown)


@pytest.mark.parametrize(
    "markdown",
    [
        "&" * 9000,
        "> ***~~я~~***`я` " * 3000,
        "> " * 200 + "я",
        "- " * 200 + "я",
        "*" * 3000 + "я" + "*" * 3000,
        "![" + "*" * 3000 + "я" + "*" * 3000 + "](a)",
        f"[я]: https://{'a' * 20000}\n\n" + "[я] " * 8000,
        "```\nя" + "\n" * 20000 + "я\n```",
        "**я** https://a.example #tag " * 500,
        "я.py " * 3000,
        "я" + "a-" * 9000,
    ],
    ids=[
        "entities",
        "tags",
        "quotes",
        "lists",
        "emphasis",
        "image",
        "references",
        "blank lines",
        "links",
        "files",
        "word",
    ],
)
def test_extreme_answers_stay_within_the_limits_and_whole(markdown):
    assert "".join(shown(markdown)).count("я") == markdown.count("я")


@pytest.mark.parametrize("character", ["😀", "е\u0301", "👩‍👩‍👧", "👍🏽", "🇪🇪", "1️⃣"])
@pytest.mark.parametrize("shift", ["", "x", "xx", "xxx"])
def test_a_split_never_breaks_a_character(character, shift):
    first, *rest = shown(shift + character * 2000)

    assert rest
    assert {body.replace(character, "") for body in (first.removeprefix(shift), *rest)} == {""}


def test_a_code_block_is_cut_between_lines_and_opened_again():
    lines = [f"    line {number}" for number in range(500)]

    found = [re.fullmatch("<pre>(.*)</pre>", body, re.DOTALL)[1] for body in bodies("\n".join(["```", *lines, "```"]))]

    assert len(found) == 2
    assert "\n".join(found).splitlines() == lines


def test_an_answer_over_the_limit_says_where_the_rest_is():
    assert CUT_SHORT not in shown("я" * (MAX_ANSWER_BYTES // 2))[-1]
    text = "".join(shown("я" * 10**6))
    assert (text.count("я"), text.endswith(CUT_SHORT)) == (MAX_ANSWER_BYTES // 2, True)
