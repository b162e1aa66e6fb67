"""Questions of DSH's timed mode, which stay answerable after the agent has moved on."""

import json

import pytest
from live_plugin import error_of, resolved

from dshm_e2e.core.waiting import until

QUESTIONS = [{"id": "q1", "question": "Colour?", "options": [{"label": "Red"}, {"label": "Blue"}]}]
RED = {"answers": [{"id": "q1", "selected": ["Red"]}]}


@pytest.fixture
def chat(host, phone):
    return phone.command("/sessions", workspaceId=host.workspace, presetId="impatient")["result"]["sessionId"]


def asked(phone, chat, timeout_s, state):
    script, request_id = phone.start_task(chat)
    script.call("ask_user_question", {"questions": QUESTIONS, "timeout": timeout_s})
    snapshot = phone.snapshot(
        chat, lambda snapshot: [each["state"] for each in snapshot["pendingQuestions"]] == [state]
    )
    return script, request_id, snapshot["pendingQuestions"][0]["callId"]


def late_replies(host, chat):
    messages = [event["data"] for event in host.probe.journal(chat) if event["type"] == "user/message"]
    replies = [each for each in messages if each["source"]["kind"] == "user-question-reply"]
    return [{"answers": json.loads(each["content"][0]["text"])["answers"]} for each in replies]


def test_an_answer_in_time_is_shown_once(host, phone, chat):
    script, request_id, call_id = asked(phone, chat, 600, "open")

    assert phone.command(f"/sessions/{chat}/answers", callId=call_id, answer=RED)["status"] == "accepted"
    script.finish("Red it is")

    phone.outcome(chat, request_id, "completed")
    assert resolved(phone.snapshot(chat)) == [(call_id, "answered", RED)]
    assert late_replies(host, chat) == []


def test_a_late_answer_joins_the_turn_that_is_still_running(host, phone, chat):
    script, request_id, call_id = asked(phone, chat, 1, "continued")
    until("the agent to go on", lambda: script.times_asked() == 2)
    assert phone.poll(chat, request_id)["outcomes"][0]["status"] == "waiting"

    assert phone.command(f"/sessions/{chat}/answers", callId=call_id, answer=RED)["status"] == "accepted"

    assert phone.snapshot(chat)["pendingQuestions"] == []
    assert error_of(phone.post(f"/sessions/{chat}/answers", callId=call_id, skip=True)) == (409, "question_expired")
    script.finish("Meanwhile")
    phone.outcome(chat, request_id, "completed")
    assert late_replies(host, chat) == [RED]
    (asked_at,) = (event["time"] for event in host.probe.journal(chat) if event["type"] == "tool/call")
    assert phone.snapshot(chat)["resolvedAskedAt"] == [asked_at]
    assert resolved(phone.snapshot(chat)) == [(call_id, "answered", RED)]


def test_a_question_that_dsh_died_on_can_be_answered_afterwards(host, phone, chat):
    _, _, call_id = asked(phone, chat, 600, "open")
    host.probe.call("flush", sessionId=chat)
    host.dsh.process.kill()
    host.start()

    assert [(each["callId"], each["state"]) for each in phone.snapshot(chat)["pendingQuestions"]] == [
        (call_id, "continued")
    ]
    assert phone.command(f"/sessions/{chat}/answers", callId=call_id, answer=RED)["status"] == "accepted"
    assert until("the reply", lambda: late_replies(host, chat)) == [RED]
