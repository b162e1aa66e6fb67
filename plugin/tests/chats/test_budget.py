import pytest
from hypothesis import given
from hypothesis import strategies as st
from quick import quick

from dshm_plugin.chats.budget import MAX_SNAPSHOT_BYTES, fit
from dshm_plugin.errors import ApiError
from dshm_plugin.wire.text import MIB, encode

BARE = {"messages": [], "hasMore": False}
sizes = st.lists(st.sampled_from([0, 1000, 100_000, 300_000, 450_000]), max_size=6)


def items(lengths, letter="x"):
    return [{"id": number, "text": letter * length} for number, length in enumerate(lengths)]


def questions(lengths, letter="x"):
    return [
        {"callId": number, "outcome": "answered", "answers": letter * length, "askedAt": 1000 + number}
        for number, length in enumerate(lengths)
    ]


@quick
@given(sizes, sizes)
def test_a_snapshot_fits_and_holds_only_whole_things(message_sizes, answer_sizes):
    messages, answers = items(message_sizes, "я"), questions(answer_sizes, '"')

    snapshot = fit(BARE, messages, answers)

    kept, records = snapshot["messages"], snapshot["resolvedQuestions"]
    assert len(encode(snapshot)) + 24 <= 2 * MIB
    assert len(encode(records)) <= MIB
    assert kept == messages[len(messages) - len(kept) :]
    assert kept[-1:] == messages[-1:]
    timed = [{**each, "askedAt": at} for each, at in zip(records, snapshot["resolvedAskedAt"], strict=True)]
    assert timed == [each for each in answers if each in timed]
    assert snapshot["hasMore"] == ("notice" in snapshot) == (kept != messages)


def test_answers_come_before_older_messages_but_after_the_newest():
    snapshot = fit(BARE, items([400_000, 1_500_000]), questions([10, 300_000, 700_000]))

    assert [each["id"] for each in snapshot["messages"]] == [1]
    assert [each["callId"] for each in snapshot["resolvedQuestions"]] == [0, 1]


def test_a_newest_message_that_cannot_fit_is_refused_and_not_cut():
    assert fit(BARE, items([MAX_SNAPSHOT_BYTES - 200]), [])["messages"]
    with pytest.raises(ApiError, match="payload_too_large"):
        fit(BARE, items([1, MAX_SNAPSHOT_BYTES]), [])
