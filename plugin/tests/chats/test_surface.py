import pytest
from hypothesis import given
from hypothesis import strategies as st
from quick import quick

from dshm_plugin.chats.surface import Unsupported, remaining


@st.composite
def conversations(draw):
    """A journal, and the events of it that stand at its end."""
    journal, surface = [], []
    for seq, move in enumerate(draw(st.lists(st.sampled_from(["append", "append", "other", "replace"]), min_size=8))):
        journal.append(event := {"seq": seq})
        if move == "append":
            event["surfaceOp"] = "append"
            surface.append(event)
        elif move == "replace" and surface:
            first, last = sorted(draw(st.integers(0, len(surface) - 1)) for _ in range(2))
            event["surfaceOp"] = {"op": "replace", "startSeq": surface[first]["seq"], "endSeq": surface[last]["seq"]}
            surface[first : last + 1] = [event]
    return journal, surface


@quick
@given(conversations())
def test_any_end_of_a_journal_gives_an_end_of_the_conversation(conversation):
    journal, surface = conversation

    assert remaining(journal) == surface
    for start in range(len(journal)):
        found = remaining(journal[start:])
        assert found == surface[len(surface) - len(found) :]


@pytest.mark.parametrize("operation", ["prepend", {"op": "replace", "startSeq": 1, "endSeq": 0}])
def test_what_is_not_understood_is_not_guessed(operation):
    with pytest.raises(Unsupported):
        remaining([{"seq": seq, "surfaceOp": each} for seq, each in enumerate(["append", "append", operation])])
