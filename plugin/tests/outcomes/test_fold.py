import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from journals import called, ended, event, inserted, numbered, prompt, removed, returned, started
from quick import quick

from dshm_plugin.outcomes.fold import FAILURES, MAX_CHECKPOINT_BYTES, RULES_VERSION, Progress, Unreadable, fold

FRESH = Progress(next_seq=0, updated_at=0)
RUNNING = inserted("ours"), started(), removed(), prompt("ours", "A secret")
ENDINGS = {
    "completed": ({"kind": "completed"}, "completed", None),
    "error": ({"kind": "error", "error": {"message": " Too\n\tlong\0 "}}, "failed", "Too long"),
    "stopped": ({"kind": "aborted", "reason": {"kind": "user"}}, "rejected", None),
    "aborted": ({"kind": "aborted", "reason": {"kind": "parent"}}, "failed", FAILURES["aborted"]),
    "blocked": ({"kind": "blocked"}, "failed", FAILURES["blocked"]),
    "max-tokens": ({"kind": "max-tokens"}, "failed", FAILURES["max-tokens"]),
    "interrupted": ({"kind": "interrupted"}, "failed", FAILURES["interrupted"]),
    "novel": ({"kind": "novel"}, "unknown", None),
}


def after(*events):
    return fold(FRESH, "ours", numbered(*events))


@st.composite
def sessions(draw):
    """Plays a session with real lists for inboxes. Returns its journal, and the status that each prompt ends with."""
    events, statuses, inboxes = [], {}, {"next-turn": [], "next-step": []}
    turn, members, asked = 0, None, set()

    def insert(rpc_id, target):
        start = draw(st.integers(0, len(inboxes[target])))
        inboxes[target].insert(start, rpc_id)
        events.append(inserted(rpc_id, start=start, target=target))
        statuses[rpc_id] = "queued"

    def remove(target, **outcome):
        start = draw(st.integers(0, len(inboxes[target]) - 1))
        taken = inboxes[target][start : start + draw(st.integers(1, 2))]
        del inboxes[target][start : start + len(taken)]
        events.append(removed(start, len(taken), target, **outcome))
        return taken

    moves = st.sampled_from(["send", "send", "take", "take", "take and end", "delete", "steer", "ask", "reply", "end"])
    for move in draw(st.lists(moves, min_size=10, max_size=40)):
        target = draw(st.sampled_from(list(inboxes)))
        if move == "send":
            insert(f"prompt-{len(statuses)}", target)
        elif move == "delete" and inboxes[target]:
            statuses |= dict.fromkeys(remove(target, outcome="canceled"), "rejected")
        elif move == "steer" and inboxes["next-turn"]:
            for rpc_id in remove("next-turn", outcome="canceled"):
                insert(rpc_id, "next-step")
        elif move == "take" and inboxes[target]:
            if members is None:
                turn, members, asked = turn + 1, [], set()
                events.append(started(turn))
            members += (taken := remove(target))
            events += map(prompt, taken)
        elif move == "take and end" and inboxes[target] and members is None:
            reason, status, _ = ENDINGS[draw(st.sampled_from(list(ENDINGS)))]
            events.append(started(turn := turn + 1))
            statuses |= dict.fromkeys(remove(target), status)
            events.append(ended(turn=turn, **reason))
        elif move == "ask" and members:
            asked.add(call_id := f"call-{len(events)}")
            events.append(called(call_id))
        elif move == "reply" and members and asked:
            asked.remove(call_id := min(asked))
            events.append(returned(call_id))
        elif move == "end" and members:
            reason, status, _ = ENDINGS[draw(st.sampled_from(list(ENDINGS)))]
            events.append(ended(turn=turn, **reason))
            statuses, members = statuses | dict.fromkeys(members, status), None
    return numbered(*events), statuses | dict.fromkeys(members or (), "waiting" if asked else "running")


@quick
@given(sessions())
def test_every_prompt_ends_as_the_session_played_it(session):
    journal, statuses = session

    assert {rpc_id: fold(FRESH, rpc_id, journal).status for rpc_id in statuses} == statuses


@quick
@given(sessions(), st.data())
def test_any_pieces_with_restarts_between_them_equal_the_whole(session, data):
    journal, statuses = session
    cuts = sorted(data.draw(st.lists(st.integers(0, len(journal)), min_size=1)))

    for rpc_id in statuses:
        progress = FRESH
        for start, end in zip([0, *cuts], [*cuts, len(journal)], strict=True):
            progress = Progress.loads(fold(progress, rpc_id, journal[start:end]).dumps())
        assert progress == fold(FRESH, rpc_id, journal)


@quick
@given(sessions())
def test_reading_may_begin_at_the_last_turn_that_started_before_the_prompt_was_sent(session):
    journal, statuses = session

    for rpc_id in statuses:
        sent = next(each["seq"] for each in journal if f'"{rpc_id}"' in json.dumps(each))
        first = max((each["seq"] for each in journal[:sent] if each["type"] == "turn/start"), default=0)
        assert fold(Progress(first, 0), rpc_id, journal[first:]) == fold(FRESH, rpc_id, journal)


@pytest.mark.parametrize(("reason", "status", "summary"), ENDINGS.values(), ids=ENDINGS)
def test_endings(reason, status, summary):
    progress = after(*RUNNING, ended(**reason), started(2), ended(turn=2))

    assert (progress.status, progress.summary, progress.turn_id, progress.updated_at) == (status, summary, "1", 1004)
    assert progress.is_final == (status != "unknown")


@pytest.mark.parametrize(("reason", "status", "summary"), ENDINGS.values(), ids=ENDINGS)
@pytest.mark.parametrize("target", ["next-turn", "next-step"])
def test_a_prompt_that_never_reached_the_agent_ends_with_the_turn_that_took_it(target, reason, status, summary):
    taken = inserted("ours", target=target), started(), removed(target=target), event("step/start")
    progress = after(*taken, ended(**reason), started(2), ended(turn=2))

    assert after(*taken).status == "unknown"
    assert (progress.status, progress.summary, progress.turn_id) == (status, summary, "1")
    assert progress.is_final == (status != "unknown")


def test_a_prompt_that_was_put_back_outlives_the_turn_that_took_it():
    assert after(*RUNNING[:3], inserted("ours"), ended("interrupted")).status == "queued"


def test_a_deletion_has_no_turn_and_can_be_undone():
    deleted = after(inserted("ours"), removed(outcome="canceled"))

    assert (deleted.status, deleted.turn_id, deleted.is_final) == ("rejected", None, False)
    assert fold(deleted, "ours", numbered(inserted("ours"), first=2)).status == "queued"


def test_only_a_persons_message_inside_a_turn_starts_the_task():
    assert after(prompt("ours")).status == "unknown"
    assert after(started(), prompt("ours", kind="agent-message")).status == "unknown"


def test_the_time_moves_only_with_the_outcome():
    assert after(*RUNNING, event("step/end"), called("c", "read"), inserted("other")).updated_at == 1003


def test_waiting_for_names_the_newest_open_item_and_no_two_alike():
    approval, decided = (event(f"approval/{kind}", id="a") for kind in ("asked", "decided"))
    steps = [called("z"), approval, event("step/end"), decided, returned("z"), called("z"), ended()]

    names = [after(*RUNNING, *steps[:count]).waiting_for for count in range(1, len(steps) + 1)]

    question, asked, again = names[0], names[1], names[5]
    assert names == [question, asked, asked, question, None, again, None]
    assert len({question, asked, again, None}) == 4


def test_a_gap_or_too_many_open_items_is_unreadable():
    approvals = [event("approval/asked", id=f"{number:036}") for number in range(129)]

    assert len(after(*RUNNING, *approvals[:128]).dumps()) <= MAX_CHECKPOINT_BYTES
    with pytest.raises(Unreadable, match="128"):
        after(*RUNNING, *approvals)
    with pytest.raises(Unreadable, match="event 0 is missing"):
        fold(FRESH, "ours", numbered(started(), first=1))


def test_a_checkpoint_holds_no_prompt_and_outlives_its_rules_only_if_final():
    def under_rules(progress, version):
        return Progress.loads(json.dumps(json.loads(progress.dumps()) | {"rules": version}))

    running, completed = after(*RUNNING), after(*RUNNING, ended())

    assert "secret" not in running.dumps()
    assert [under_rules(each, RULES_VERSION - 1) for each in (running, completed)] == [None, completed]
    assert under_rules(completed, RULES_VERSION + 1) is None
