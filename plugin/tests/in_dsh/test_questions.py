import json
import signal

from live_plugin import error_of, resolved

from dshm_e2e.core.waiting import until

RED = {"answers": [{"id": "q1", "selected": ["Red (Recommended)"]}]}


def asked(phone, chat):
    script, request_id = phone.start_task(chat)
    script.ask("Colour?", "Red (Recommended)", "Blue")
    (question,) = phone.snapshot(chat, lambda snapshot: snapshot["pendingQuestions"])["pendingQuestions"]
    return script, request_id, question


def tool_results(host, chat):
    results = [event["data"]["message"] for event in host.probe.journal(chat) if event["type"] == "tool/result"]
    return [json.loads(result["content"][0]["text"]) for result in results]


def test_a_question_and_then_its_answer_outlive_the_plugin(host, phone, chat):
    script, request_id, question = asked(phone, chat)
    phone.outcome(chat, request_id, "waiting")
    host.restart_plugin(signal.SIGKILL)
    assert phone.snapshot(chat)["pendingQuestions"] == [question]
    assert chat in [each["id"] for each in phone.read("/sessions")["activeItems"] if each["waitingForAnswer"]]

    assert phone.command(f"/sessions/{chat}/answers", callId=question["callId"], answer=RED)["status"] == "accepted"
    script.finish("Red it is")
    phone.outcome(chat, request_id, "completed")
    host.restart_plugin(signal.SIGKILL)

    assert tool_results(host, chat) == [RED]
    assert resolved(phone.snapshot(chat)) == [(question["callId"], "answered", RED)]
    again = phone.post(f"/sessions/{chat}/answers", callId=question["callId"], skip=True)
    assert error_of(again) == (409, "question_expired")


def test_a_wrong_answer_leaves_the_question_open_for_a_skip(phone, chat):
    _, request_id, question = asked(phone, chat)
    green = {"answers": [{"id": "q1", "selected": ["Green"]}]}

    assert phone.post(f"/sessions/{chat}/answers", callId=question["callId"], answer=green).status_code == 400
    assert phone.command(f"/sessions/{chat}/answers", callId=question["callId"], skip=True)["status"] == "accepted"

    phone.outcome(chat, request_id, "running")
    assert [each["outcome"] for each in phone.snapshot(chat)["resolvedQuestions"]] == ["skipped"]


def test_stopping_the_turn_withdraws_its_question(host, phone, chat):
    _, request_id, _ = asked(phone, chat)
    host.probe.controller("cancel", sessionId=chat)

    phone.outcome(chat, request_id, "rejected")
    snapshot = phone.snapshot(chat)
    assert (snapshot["pendingQuestions"], snapshot["resolvedQuestions"]) == ([], [])


def test_the_desktop_can_win_and_the_phones_card_closes(host, phone, chat):
    script, request_id, question = asked(phone, chat)

    host.probe.answer(chat, "Blue")

    snapshot = phone.snapshot(chat, lambda snapshot: not snapshot["pendingQuestions"])
    blue = {"answers": [{"id": "q1", "selected": ["Blue"]}]}
    assert resolved(snapshot) == [(question["callId"], "answered", blue)]
    late = phone.post(f"/sessions/{chat}/answers", callId=question["callId"], answer=RED)
    assert error_of(late) == (409, "question_expired")
    script.finish("Blue it is")
    phone.outcome(chat, request_id, "completed")
    assert tool_results(host, chat) == [blue]


def test_the_phone_can_win_and_the_desktops_card_closes(host, phone, chat):
    script, request_id, question = asked(phone, chat)
    until("the desktop's card", lambda: host.probe.question_cards(chat))

    assert phone.command(f"/sessions/{chat}/answers", callId=question["callId"], answer=RED)["status"] == "accepted"

    until("the desktop's card to close", lambda: not host.probe.question_cards(chat))
    script.finish("Red it is")
    phone.outcome(chat, request_id, "completed")
    assert tool_results(host, chat) == [RED]


def test_after_a_restart_stored_answers_take_only_the_room_that_they_may(host, phone, chat):
    script, request_id = phone.start_task(chat)
    questions = [{"id": f"q{number}", "question": "Why?"} for number in range(20)]
    # With twenty answers each, two long records are over 1 MiB together.
    for text in "first", "o" * 30_000, "n" * 30_000, "last":
        script.call("ask_user_question", {"questions": questions})
        host.probe.answer(chat, custom=text)
    script.finish("Understood")
    phone.outcome(chat, request_id, "completed")
    before = phone.snapshot(chat)["resolvedQuestions"]
    host.restart_plugin(signal.SIGKILL)

    assert [record["answers"][0]["custom"][:5] for record in before] == ["first", "nnnnn", "last"]
    assert phone.snapshot(chat)["resolvedQuestions"] == before
