import pytest
from hypothesis import given
from hypothesis import strategies as st
from quick import quick

from dshm_plugin.telegram import pastes, updates

USUAL = {"message_id": 9, "date": 100, "chat": {"id": -1}, "from": {"id": 7}}
IN_TOPIC = {"is_topic_message": True, "message_thread_id": 5}
LONG = "x" * 2048


def read(text="Go", **fields):
    return updates.read({"message": USUAL | IN_TOPIC | {"text": text} | fields})


def link(offset, length, url="https://a.example"):
    return {"type": "text_link", "offset": offset, "length": length, "url": url}


@pytest.mark.parametrize(
    ("fields", "prompt"),
    [
        ({"text": "😀 a b", "entities": [link(3, 1), link(5, 1, "u")]}, "😀 a (https://a.example) b (u)"),
        ({"text": "https://a.example", "entities": [link(0, 17), {"type": "sparkle"}]}, "https://a.example"),
        ({"text": "live test", "entities": [{"type": "strikethrough", "offset": 0, "length": 4}]}, "~~live~~ test"),
        ({"text": "a\0b\ud83d"}, "a b\ufffd"),
        ({"reply_to_message": {"message_id": 5, "forum_topic_created": {"name": "Logs"}}}, "Go"),
        ({"reply_to_message": {"message_id": 6, "text": "a\nb"}}, "Go\n\nThis replies to:\n> a\n> b"),
        (
            {"reply_to_message": {"message_id": 6, "caption": "a", "caption_entities": [link(0, 1, "u")]}},
            "Go\n\nThis replies to:\n> a (u)",
        ),
        ({"reply_to_message": {"message_id": 6, "voice": {}}}, f"Go\n\nThis replies to:\n> {updates.WITHOUT_TEXT}"),
        ({"external_reply": {"origin": {}}, "quote": {"text": "a"}}, "Go\n\nThis quotes:\n> a"),
    ],
)
def test_the_prompt_has_what_the_text_alone_lacks(fields, prompt):
    assert pastes.prompt([read(**fields)]) == prompt


@pytest.mark.parametrize(
    ("first", "second", "is_one"),
    [
        (LONG, {"text": "/etc"}, True),
        ("😀" * 1024, {"date": 110}, True),
        ("short", {}, False),
        (LONG, {"date": 111}, False),
        (LONG, {"from": {"id": 8}}, False),
        (LONG, {"message_thread_id": 6}, False),
        (LONG, {"text": "/new Shop"}, False),
        (LONG, {"text": "", "photo": []}, False),
    ],
    ids=["slash", "emoji", "short", "later", "other author", "other topic", "command", "photo"],
)
def test_only_what_follows_a_long_message_at_once_belongs_to_it(first, second, is_one):
    assert len(pastes.grouped([read(first), read(message_id=10, **second)])) == (1 if is_one else 2)


@quick
@given(st.lists(st.tuples(st.integers(1, 2), st.sampled_from(["a", LONG, "/last", ""]))))
def test_grouping_keeps_each_message_once_and_mixes_no_authors(written):
    messages = [read(text, message_id=at, **{"from": {"id": user}}) for at, (user, text) in enumerate(written)]

    groups = pastes.grouped(messages)

    assert sorted(each.id for group in groups for each in group) == list(range(len(written)))
    assert all(len({each.user_id for each in group}) == 1 for group in groups)


KEYS = st.sampled_from(["text", "entities", "quote", "reply_to_message", "type", "offset", "length", "url", "caption"])
JSON = st.recursive(
    st.none() | st.integers() | st.text(max_size=5),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)


@quick
@given(st.dictionaries(KEYS, JSON))
def test_whatever_a_message_holds_its_author_and_topic_are_read(fields):
    message = read(**fields)

    assert (message.user_id, message.topic) == (7, (-1, 5))
    assert message.text.encode() or message.kind != "text"
