"""The stand-in refuses what the Bot API is documented to refuse."""

import json

import pytest

from dshm_e2e.mobile.telegram.groups import ANONYMOUS, BotApiError, Group


def html(text):
    return {"text": text, "parse_mode": "HTML"}


@pytest.mark.parametrize(
    ("parameters", "said"),
    [
        ({"text": "x" * 4097}, "message is too long"),
        ({"text": "😀" * 2049}, "message is too long"),
        (html("<b>x</b>" * 4096 + " "), "text is too long"),
        (html("<b> </b>"), "message text is empty"),
        *((html(bad), "can't parse entities") for bad in ("a < b", "<p>a</p>", "<b>a", "a</b>", "<b><i>a</b></i>")),
        ({"text": "a", "message_thread_id": "1"}, "message thread not found"),
        ({"text": "a", "reply_markup": json.dumps({"inline_keyboard": [[{"callback_data": "я" * 33}]]})}, "BUTTON"),
    ],
)
def test_a_bad_message_gets_400(parameters, said):
    with pytest.raises(BotApiError, match=said) as refused:
        Group(-1, [1]).send(parameters, 0)
    assert refused.value.code == 400


def test_length_and_offsets_count_after_the_markup():
    sent = Group(-1, [1]).send(html("😀<b>&lt;&#65;</b>" + "&amp;" * 4092), 0)

    assert (sent["text"][:4], sent["entities"]) == ("😀<A&", [{"type": "bold", "offset": 2, "length": 2}])


@pytest.mark.parametrize(("times", "retry_after"), [([0, 0.5], 1), (range(21), 40)])
def test_a_group_takes_one_message_a_second_and_twenty_a_minute(times, retry_after):
    group = Group(-1, [1])
    for now in times[:-1]:
        group.send({"text": "a"}, now)

    with pytest.raises(BotApiError, match=f"retry after {retry_after}") as refused:
        group.send({"text": "a"}, times[-1])

    assert (refused.value.code, refused.value.parameters) == (429, {"retry_after": retry_after})
    assert group.send({"text": "a"}, times[-1] + retry_after)


def test_bare_words_become_links_outside_code_and_only_100_entities_stay():
    sent = Group(-1, [1]).send(html("main.py <code>main.py</code> @ann" + " <b>x</b>" * 100), 0)

    assert [each["type"] for each in sent["entities"]] == ["url", "code", "mention", *["bold"] * 97]


def test_a_topics_message_names_its_opening_and_an_anonymous_one_names_the_group():
    group = Group(-1, [1])
    message = group.add_message(ANONYMOUS, thread_id := group.add_topic(), 0, {"text": "a"})

    opening = message["reply_to_message"]
    assert (opening["message_id"], "forum_topic_created" in opening) == (thread_id, True)
    assert (message["from"]["id"], message["sender_chat"]["id"]) == (1087968824, -1)
