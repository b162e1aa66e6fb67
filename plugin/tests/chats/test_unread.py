import pytest
from hypothesis import given
from hypothesis import strategies as st
from journals import answer, ended, entry, event, inserted, numbered, prompt, removed, started
from quick import quick

from dshm_plugin.chats import transcript

TAKEN = inserted("mine"), started(), removed()


def shown(*events):
    return [each["id"].removeprefix("id-") for each in transcript.messages(numbered(*events), {})]


@pytest.mark.parametrize("kind", ["interrupted", "error", "aborted", "blocked"])
def test_a_prompt_that_its_turn_never_read_stands_before_the_next_turns(kind):
    journal = numbered(*TAKEN, ended(kind), started(2), prompt("later"), answer("Done"), ended("error", turn=2))

    unread, *rest = transcript.messages(journal, {"mine": "request"})

    assert (unread["role"], unread["text"], unread["requestId"]) == ("user", "Hello", "request")
    assert [each["id"] for each in rest] == ["id-later", "id-Done"]


def test_no_other_entry_of_the_inbox_becomes_a_message():
    note = event("agent/inbox/spliced", target="next-turn", start=0, inserted=[entry("note", kind="tool-jobs")])

    assert shown(*TAKEN) == []
    assert shown(*TAKEN, ended()) == []
    assert shown(*TAKEN, prompt("mine"), answer("a"), ended("error")) == ["mine", "a"]
    assert shown(*TAKEN[:2], removed(outcome="canceled"), ended("error")) == []
    assert shown(note, *TAKEN[1:], ended("error")) == []


@quick
@given(st.data())
def test_the_end_of_a_journal_shows_the_unread_prompts_that_were_sent_in_it(data):
    events, sent_at, unread, inboxes = [], {}, [], {"next-turn": [], "next-step": []}
    for move in data.draw(st.lists(st.sampled_from(["send", "send", "take", "delete"]), min_size=10, max_size=30)):
        inbox = inboxes[target := data.draw(st.sampled_from(list(inboxes)))]
        start = data.draw(st.integers(0, len(inbox)))
        if move == "send":
            inbox.insert(start, name := f"prompt-{len(events)}")
            sent_at[name] = len(events)
            events.append(inserted(name, start=start, target=target))
        elif gone := inbox[start : start + 2]:
            del inbox[start : start + 2]
            unread += gone if move == "take" else []
            outcome = {} if move == "take" else {"outcome": "canceled"}
            events += [started(), removed(start, len(gone), target, **outcome), ended("error")]
    first = data.draw(st.integers(0, len(events)))

    assert shown(*events[first:]) == [name for name in unread if sent_at[name] >= first]
