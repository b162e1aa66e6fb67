import pytest
from journals import answer, called, ended, event, inserted, numbered, prompt, removed, returned, started

from dshm_plugin.outcomes.fold import Progress, Unreadable
from dshm_plugin.telegram.runs import Run

TAKEN = (inserted("r"), started(), removed(), prompt("r"))


def after(*events):
    run = Run("r", Progress(next_seq=0, updated_at=0))
    journal = numbered(*events)
    run.read(journal[:5])
    run.read(journal)
    return run


@pytest.mark.parametrize(
    ("events", "text", "remark"),
    [
        ([*TAKEN, answer("a"), answer("b"), ended()], "a\n\nb", ""),
        ([*TAKEN, answer("a"), called("c", "read"), returned("c"), answer("b"), ended()], "b", ""),
        ([started(0), answer("old"), ended(turn=0), *TAKEN, answer("a"), ended(), started(2), answer("new")], "a", ""),
        ([*TAKEN, answer(" \n"), ended()], "", "The task is done. The agent wrote no answer."),
        ([*TAKEN, answer("a"), ended("max-tokens")], "a", "The task failed. The model reached its output limit."),
        ([*TAKEN, ended("aborted", reason={"kind": "user"})], "", "The task was stopped."),
        ([inserted("r"), started(), answer("other"), removed(outcome="canceled")], "", "The task was taken out"),
        ([inserted("r"), started(), removed(), ended("blocked")], "", "The task failed. DSH blocked the task."),
        ([inserted("r"), started(), removed(), ended("novel")], "", "The task ended without an answer."),
    ],
)
def test_an_ending_gives_the_final_text_and_what_else_a_reader_must_know(events, text, remark):
    run = after(*events)

    assert (run.is_over, run.text, run.remark[: len(remark) or None]) == (True, text, remark)


@pytest.mark.parametrize(
    "events",
    [
        [],
        [started(), answer("other"), ended()],
        TAKEN[:3],
        [*TAKEN, answer("a")],
        [inserted("r"), started(), removed(outcome="canceled"), inserted("r", target="next-step")],
    ],
)
def test_a_run_that_may_yet_answer_is_not_over(events):
    assert not after(*events).is_over


def test_an_event_of_an_unknown_form_is_not_guessed_at():
    with pytest.raises(Unreadable, match="event 4"):
        after(*TAKEN, event("assistant/message", message={"content": [{"type": "text"}]}))
