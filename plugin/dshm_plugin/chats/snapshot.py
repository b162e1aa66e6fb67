"""A whole chat in one object."""

from collections.abc import Sequence
from dataclasses import replace

from dshm_plugin.chats import activity, budget, summary, transcript
from dshm_plugin.chats.directory import Chat
from dshm_plugin.chats.history import Tail
from dshm_plugin.chats.surface import Unsupported
from dshm_plugin.wire.responses import PendingQuestion, Snapshot, TimedQuestion


def compose(
    chat: Chat,
    tail: Tail,
    request_ids: transcript.RequestIds,
    questions: list[PendingQuestion],
    answers: Sequence[TimedQuestion],
) -> Snapshot:
    bare = _outline(replace(chat, running=tail.frame["running"]), tail, request_ids, questions)
    try:
        messages = transcript.messages(tail.events, request_ids)
    except Unsupported:
        bare["activity"], bare["notice"] = "unknown", "This chat cannot be shown here; open it on the computer."
        return budget.fit(bare, [], answers)
    _add_activity(bare, activity.last_turn(tail.events))
    messages += transcript.provisional(tail.frame.get("assistantStream") or {}, bare["session"]["updatedAt"])
    return budget.fit(bare, messages, answers)


def _outline(chat: Chat, tail: Tail, request_ids: transcript.RequestIds, questions: list[PendingQuestion]) -> Snapshot:
    values = tail.frame["values"]
    listed = values.get("sessionListMetadata") or {}
    updated_at = max(tail.frame["header"]["createdAt"], listed.get("lastPromptAt") or 0)
    blank = listed.get("blank", False)
    session = summary.summarise(chat, values, updated_at=updated_at, blank=blank, waiting=bool(questions))
    return Snapshot(
        session=session,
        messages=[],
        cursor=tail.frame["cursor"],
        hasMore=not tail.is_whole,
        activity="idle",
        runningSubagents=chat.running_subagents,
        model=session["model"],
        pendingQueue=transcript.queue(values.get("inbox") or {}, request_ids),
        pendingQuestions=questions,
    )


def _add_activity(snapshot: Snapshot, turn: activity.Turn) -> None:
    if turn.failure:
        snapshot["failure"] = turn.failure
    if not snapshot["session"]["running"]:
        return
    questions = snapshot["pendingQuestions"]
    waiting = turn.awaited or any(question["state"] == "open" for question in questions)
    snapshot["activity"] = "waiting" if waiting else "running"
    if waiting and not questions:
        snapshot["notice"] = "The agent is waiting for a decision on the computer."
    if detail := turn.detail:
        snapshot["activityDetail"] = detail
