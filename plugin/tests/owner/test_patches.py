import pytest
from hypothesis import given
from hypothesis import strategies as st
from quick import quick
from ruamel.yaml import YAML

from dshm_plugin.owner.patches import Uneditable, with_entry, without

ENTRY = {"id": "ours", "name": "file:///a%20b/bridge.mjs", "config": {"python": 'C:\\Иван #1: "x"\\python.exe'}}
OWNERS_FILES = {
    "block": "# mine\n- id: a   # why\n  config: {k: 'v'}\n\n- insert:\n      - id: b\n# the end\n",
    "indented": "  - id: a\n    disabled: true\n",
    "tags and anchors": "- &one {id: a, disabled: !!js \"!ctx.get('x')\"}\n- *one\n",
    "literal text": "- id: a\n  config:\n    prompt: |\n      - one\n\n      # two\n",
    "document marks": "---\n- id: a\n...\n",
    "json": '[\n  {"id": "a"},\n  {"insert": [{"id": "b"}]}\n]\n',
    "trailing comma": "[{id: a},]\n",
    "empty list": "# nothing yet\n[]\n",
}


def inserted(text):
    return [entry for patch in YAML().load(text) for entry in patch.get("insert", ())]


@pytest.mark.parametrize("mark", ["", "\ufeff"], ids=["plain", "bom"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"], ids=["lf", "crlf"])
@pytest.mark.parametrize("kind", OWNERS_FILES)
def test_adding_and_removing_gives_the_owners_file_back(kind, newline, mark):
    original = mark + OWNERS_FILES[kind].replace("\n", newline)

    added = with_entry(original, ENTRY)

    assert inserted(added) == [*inserted(original), ENTRY]
    assert added.count("\n") == added.count(newline)
    assert with_entry(added, ENTRY) == added
    assert without(added, "ours") == original


@pytest.mark.parametrize("original", ["", "\ufeff", "# a note", "# a note\n\n", "---\n"])
def test_a_file_without_patches_is_left_as_an_empty_list(original):
    added = with_entry(original, ENTRY)

    assert inserted(added) == [ENTRY]
    assert without(added, "ours").startswith(original)
    assert YAML().load(without(added, "ours")) == []


def test_a_last_line_needs_no_line_break():
    assert without(with_entry("- id: a", ENTRY), "ours") == "- id: a\n"


def test_an_older_entry_is_replaced():
    older = with_entry("- id: a\n", {**ENTRY, "name": "elsewhere"})

    assert inserted(with_entry(older, ENTRY)) == [ENTRY]


@pytest.mark.parametrize(
    ("edited", "rest"),
    [
        ("- insert:\n  - id: ours\n    config:\n      a: b\n# mine\n- id: a\n", "# mine\n- id: a\n"),
        ("- insert:\n  - id: ours\n    name: x\n  # mine\n  - id: b\n", "- insert:\n  # mine\n  - id: b\n"),
        ("- insert: [{id: ours}, {id: b}]\n- insert: [{id: ours}]\n", "- insert: [{id: b}]\n"),
        ("- id: ours\n  disabled: true\n", "- id: ours\n  disabled: true\n"),
    ],
)
def test_an_entry_that_the_owner_has_rewritten_is_still_found(edited, rest):
    assert without(edited, "ours") == rest


@pytest.mark.parametrize(
    ("text", "problem"), [("- a\n- [b\n", r"not valid YAML \(line 3\)"), ("id: a\n", "list of patches"), ("\0", "YAML")]
)
def test_what_is_no_list_of_patches_is_refused(text, problem):
    with pytest.raises(Uneditable, match=problem):
        with_entry(text, ENTRY)


@quick
@given(st.lists(st.sampled_from(["- id: a", "- {id: b}", "  k: v", "  k: |", "    text", "# note", "", "[]", "..."])))
def test_any_file_is_either_refused_or_keeps_its_lines(lines):
    text = "".join(f"{line}\n" for line in lines)
    try:
        added = with_entry(text, ENTRY)
    except Uneditable:
        return
    assert without(added, "ours") in (text, f"{text}[]\n")
