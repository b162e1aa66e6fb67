"""The agent's questions, and a device's answers."""

import json

import pytest

from dshm_e2e import Chat, Client, Computer, Host, Task

pytestmark = pytest.mark.contract

LABELS = ["Red (Recommended)", "蓝色［推荐］", "Recommended by nobody"]
FORM = [
    {"id": "colour", "header": "Paint", "question": "Which?", "options": [{"label": label} for label in LABELS]},
    {"id": "rooms", "question": "Where?", "multi_select": True, "options": [{"label": "Hall"}, {"label": "Attic"}]},
    {"id": "when", "question": "When?"},
]


def ask(client: Client, chat: Chat, task: Task, questions: list[dict]) -> dict:
    task.script.call("ask_user_question", {"questions": questions})
    task.wait_until("waiting")
    return client.snapshot(chat, "the question", lambda snapshot: snapshot.get("pendingQuestions"))


def heard(host: Host, chat: Chat) -> list[list[dict]]:
    """The answers that reached the agent."""
    results = [event["data"]["message"] for event in host.journal(chat) if event["type"] == "tool/result"]
    return [json.loads(result["content"][0]["text"])["answers"] for result in results]


def test_an_answer_must_fit_the_form_and_reaches_the_agent_once(host: Host, client: Client, chat: Chat) -> None:
    target, task = f"sessions/{chat.id}/answers", chat.send_from_desktop("Paint the house")
    snapshot = ask(client, chat, task, FORM)
    [pending] = snapshot["pendingQuestions"]
    assert (snapshot["activity"], snapshot["session"]["waitingForAnswer"]) == ("waiting", True)
    assert "notice" not in snapshot
    assert (pending["state"], pending["callId"].partition(":")[0]) == ("open", "mobile-question")
    assert [(each["id"], each["multiSelect"]) for each in pending["questions"]] == [
        ("colour", False),
        ("rooms", True),
        ("when", False),
    ]
    assert [
        (option["label"], option["displayLabel"], option["recommended"])
        for option in pending["questions"][0]["options"]
    ] == [
        (LABELS[0], "Red", True),
        (LABELS[1], "蓝色", True),
        (LABELS[2], LABELS[2], False),
    ]

    answers = colour, rooms, when = [
        {"id": "colour", "selected": [LABELS[0]]},
        {"id": "rooms", "selected": ["Hall", "Attic"], "custom": "And the shed"},
        {"id": "when", "selected": []},
    ]
    for unfit in (
        [colour, rooms],
        [colour, rooms, when, when],
        [colour, rooms, when | {"id": "why"}],
        [colour | {"selected": ["Red"]}, rooms, when],
        [colour | {"selected": LABELS[:2]}, rooms, when],
        [colour | {"custom": "Green"}, rooms, when],
        [colour, rooms | {"selected": ["Hall", "Hall"]}, when],
        [colour, rooms, when | {"custom": " "}],
    ):
        assert (
            client.command(target, callId=pending["callId"], answer={"answers": unfit}).gist == "400 invalid_request"
        ), unfit
    answer = {"callId": pending["callId"], "answer": {"answers": answers}}
    for unfit in ({"callId": pending["callId"]}, {"callId": pending["callId"], "skip": False}, answer | {"skip": True}):
        assert client.command(target, **unfit).gist == "400 invalid_request", unfit
    assert client.command(target, callId="no-such-call", skip=True).gist == "409 question_expired"

    receipt = client.run(target, **answer)
    task.finish("Painted")
    assert client.command(target, **answer, requestId=receipt["requestId"]).expect(200) == receipt
    assert client.command(target, **answer).gist == "409 question_expired"
    assert heard(host, chat) == [answers]
    after = client.snapshot(chat)
    assert after["resolvedQuestions"] == [{"callId": pending["callId"], "outcome": "answered", "answers": answers}]
    assert not after.get("pendingQuestions")


def test_a_question_outlives_the_plugin_and_one_of_two_devices_answers_it(
    host: Host, computer: Computer, chat: Chat
) -> None:
    """The answers given are still shown after another crash. A stopped turn's question is gone."""
    devices = client, _ = host.pair(), host.pair()
    target, task = f"sessions/{chat.id}/answers", chat.send_from_desktop("Ask me")

    skipped = ask(client, chat, task, FORM)["pendingQuestions"][0]["callId"]
    assert client.command(f"sessions/{computer.create_chat().id}/answers", callId=skipped, skip=True).status == 409
    client.run(target, callId=skipped, skip=True)
    task.wait_until("running")

    ask(client, chat, task, FORM[2:])
    computer.restart("plugin")
    raced = client.snapshot(chat, "the question", lambda s: s.get("pendingQuestions"))["pendingQuestions"][0]["callId"]
    offers = [[{"id": "when", "selected": [], "custom": f"When {device.id} says"}] for device in devices]
    calls = [
        device.start("POST", target, json={"requestId": device.id, "callId": raced, "answer": {"answers": answers}})
        for device, answers in zip(devices, offers, strict=True)
    ]
    replies = [call.reply() for call in calls]
    ends = [d.settled(r) if "requestId" in r.json else r.json for d, r in zip(devices, replies, strict=True)]
    codes = [end.get("error", {}).get("code") or end["status"] for end in ends]
    assert sorted(codes) == ["accepted", "question_expired"]
    task.wait_until("running")
    given = [[{"id": question["id"], "selected": []} for question in FORM], offers[codes.index("accepted")]]
    assert heard(host, chat) == given

    dropped = ask(client, chat, task, FORM[2:])["pendingQuestions"][0]["callId"]
    chat.stop_on_desktop()
    task.wait_until("stopped")
    client.snapshot(chat, "no question", lambda snapshot: not snapshot.get("pendingQuestions"))
    assert client.command(target, callId=dropped, skip=True).gist == "409 question_expired"

    computer.restart("plugin")
    assert client.snapshot(chat)["resolvedQuestions"] == [
        {"callId": skipped, "outcome": "skipped", "answers": given[0]},
        {"callId": raced, "outcome": "answered", "answers": given[1]},
    ]


def test_the_first_of_desktop_and_device_to_answer_closes_the_others_card(
    host: Host, client: Client, chat: Chat
) -> None:
    target, task = f"sessions/{chat.id}/answers", chat.send_from_desktop("Ask twice")
    form = [{"id": "q1", "question": "Colour?", "options": [{"label": "Red"}, {"label": "Blue"}]}]
    red, blue = ([{"id": "q1", "selected": [label]}] for label in ("Red", "Blue"))

    lost = ask(client, chat, task, form)["pendingQuestions"][0]["callId"]
    host.desktop.answer(chat.id, "Blue")
    client.snapshot(chat, "no question", lambda snapshot: not snapshot.get("pendingQuestions"))
    assert client.command(target, callId=lost, answer={"answers": red}).gist == "409 question_expired"
    task.wait_until("running")

    won = ask(client, chat, task, form)["pendingQuestions"][0]["callId"]
    host.expect_desktop_cards(chat, 1)
    client.run(target, callId=won, answer={"answers": red})
    host.expect_desktop_cards(chat, 0)
    task.finish("Purple, then")

    assert heard(host, chat) == [blue, red]
    resolved = client.snapshot(chat, "both answers", lambda s: len(s.get("resolvedQuestions", [])) == 2)[
        "resolvedQuestions"
    ]
    assert [(each["callId"], each["answers"]) for each in resolved] == [(lost, blue), (won, red)]


def test_an_answered_question_keeps_its_place_among_the_messages(
    host: Host, computer: Computer, client: Client, chat: Chat
) -> None:
    """The desktop answers the first while a steered message waits, and the plugin dies during the second."""
    task = chat.send_from_desktop("Ask twice")
    task.say("Before")
    ask(client, chat, task, FORM[2:])
    client.run(f"sessions/{chat.id}/messages", text="Between", delivery="steer")
    host.desktop.answer(chat.id, custom="First")
    task.wait_until("running")
    second = ask(client, chat, task, FORM[2:])["pendingQuestions"][0]["callId"]
    computer.restart("plugin")
    client.run(f"sessions/{chat.id}/answers", callId=second, skip=True)
    task.finish("After")

    snapshot = client.wait_until_idle(chat)
    places = [(each["createdAt"], 0, each["text"]) for each in snapshot["messages"]]
    resolved = zip(snapshot["resolvedAskedAt"], snapshot["resolvedQuestions"], strict=True)
    places += [(asked_at, 1, each["outcome"]) for asked_at, each in resolved]
    wanted = ["Before", "answered", "Between", "skipped", "After"]
    assert [text for *_, text in sorted(places) if text in wanted] == wanted


def test_answering_does_not_list_the_owners_chats(host: Host, client: Client, chat: Chat) -> None:
    """A list takes seconds once the owner has thousands of chats."""
    task = chat.send_from_desktop("Ask me")
    call_id = ask(client, chat, task, FORM[2:])["pendingQuestions"][0]["callId"]
    client.get("sessions").expect(200)
    before = host.calls("list")
    assert before, "the probe does not see the plugin's lists"

    client.run(f"sessions/{chat.id}/answers", callId=call_id, skip=True)

    task.wait_until("running")
    lists = host.calls("list") - before
    assert lists == 0, f"To take one answer, the plugin listed all chats {lists} times"


def test_long_desktop_answers_leave_the_chat_readable_after_a_restart(
    host: Host, computer: Computer, client: Client, chat: Chat
) -> None:
    """Together they are more than a snapshot may hold, so the newest is kept and the oldest is not."""
    task = chat.send_from_desktop("Interview me")
    form = [{"id": f"q{number}", "question": "Go on?"} for number in range(20)]
    for letter in "abcd":
        task.script.call("ask_user_question", {"questions": form})
        task.wait_until("waiting")
        host.desktop.answer(chat.id, custom=letter * 30_000)
        task.wait_until("running")
    task.finish("Thank you")

    computer.restart("dsh", kill=False)

    snapshot = client.get(f"sessions/{chat.id}")
    assert snapshot.gist == "200"
    kept = [record["answers"][0]["custom"][0] for record in snapshot.json["resolvedQuestions"]]
    assert kept[-1] == "d"
    assert "a" not in kept
