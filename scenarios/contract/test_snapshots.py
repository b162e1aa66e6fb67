"""A chat as a device sees it, on request and as a stream."""

import pytest

from dshm_e2e import Chat, Client, Computer, Host

pytestmark = pytest.mark.contract

KIB = 1024


def said(snapshot: dict) -> list[tuple[str, str]]:
    """Without what DSH itself tells the model."""
    ordinary = (message for message in snapshot["messages"] if message.get("kind", "message") == "message")
    return [(message["role"], message["text"]) for message in ordinary if message["role"] != "system"]


def test_a_stream_follows_a_turn_from_its_prompt_to_its_failure(host: Host, client: Client, chat: Chat) -> None:
    stream = client.stream(chat)
    opening = stream.expect("the first snapshot")
    assert opening == client.snapshot(chat)
    assert (opening["activity"], opening["hasMore"]) == ("idle", False)
    assert opening["cursor"] == host.journal(chat)[-1]["seq"]
    assert not {"notice", "failure", "activityDetail"} & set(opening)

    task, request_id = client.send(chat, "Привет 👋\nsecond line")
    task.say("Half")
    working = stream.expect("streamed text", lambda snapshot: said(snapshot)[-1] == ("assistant", "Half"))
    assert (working["activity"], working["session"]["running"]) == ("running", True)
    assert working["messages"][-1]["provisional"] is True
    assert working["messages"][-1]["id"].startswith("provisional:")
    started = [event["time"] for event in host.journal(chat) if event["type"] == "turn/start"][-1]
    assert working["activityDetail"] == {"turnStartedAt": started}

    task.finish(" and whole")
    done = stream.expect(
        "the end of the turn", lambda s: s["activity"] == "idle" and "provisional" not in s["messages"][-1]
    )
    assert said(done) == [*said(opening), ("user", task.text), ("assistant", "Half and whole")]
    assert not any(message.get("provisional") for message in done["messages"])
    sent = next(message for message in done["messages"] if message["text"] == task.text)
    assert (sent["requestId"], sent["delivery"]) == (request_id, "queue")

    chat.send_from_desktop("Fail").fail("Out of\n\t credit " + "x" * 600)
    failure = stream.expect("the failure", lambda snapshot: "failure" in snapshot)["failure"]
    assert "Out of credit xxx" in failure["message"]
    client.wait_until_idle(chat)
    chat.send_from_desktop("Recover").finish("Fine")
    recovered = stream.expect("the recovery", lambda s: said(s)[-1][1] == "Fine" and s["activity"] == "idle")
    assert "failure" not in recovered

    cursors = [snapshot["cursor"] for snapshot in stream.snapshots]
    assert cursors == sorted(cursors)


def test_a_long_chat_loses_its_oldest_messages_and_never_part_of_one(client: Client, chat: Chat) -> None:
    """The limit is in bytes, and each of these letters takes two."""
    answers = [letter * 400 * KIB for letter in "абв"]
    for answer in answers:
        chat.send_from_desktop("Write at length").finish(answer)

    for snapshot in (client.snapshot(chat), client.stream(chat).expect("the first snapshot")):
        kept = [text for role, text in said(snapshot) if role == "assistant"]
        assert [(text[0], len(text)) for text in kept] == [(text[0], len(text)) for text in answers[1:]]
        assert snapshot["hasMore"] is True
        assert "notice" in snapshot

    chat.send_from_desktop("Write even more").finish("г" * 1024 * KIB)
    assert client.get(f"sessions/{chat.id}").gist == "413 payload_too_large"


def test_a_snapshot_has_at_most_the_newest_100_messages(host: Host, client: Client, chat: Chat) -> None:
    task = chat.send_from_desktop("Take notes")
    task.say("Listening")
    client.snapshot(chat, "the agent at work", lambda snapshot: said(snapshot)[-1][1] == "Listening")
    notes = [f"Note {number}" for number in range(110)]
    for note in notes:
        host.desktop.controller(
            "prompt", sessionId=chat.id, requestId=note, mode="steer", content=[{"type": "text", "text": note}]
        )
    assert len(client.snapshot(chat)["pendingQueue"]) == 100

    task.finish("Noted")
    snapshot = client.snapshot(chat)
    users = [text for role, text in said(snapshot) if role == "user"]
    assert len(snapshot["messages"]) == 100
    assert len(users) > 90
    assert users == notes[-len(users) :]
    assert snapshot["hasMore"] is True


def test_compaction_hides_the_messages_that_it_replaced(host: Host, client: Client, chat: Chat) -> None:
    """The prompts are unscripted, since DSH asks the model about them again for its summary."""
    for number in range(3):
        host.desktop.prompt(chat.id, f"Long question {number}. " * 1000)
    before = client.snapshot(chat, "four turns", lambda s: len(said(s)) == 8 and not s["session"]["running"])

    host.desktop.compact(chat.id)

    journal = host.journal(chat)
    [checkpoint] = [event for event in journal if isinstance(event.get("surfaceOp"), dict)]
    span = range(checkpoint["surfaceOp"]["startSeq"], checkpoint["surfaceOp"]["endSeq"] + 1)
    replaced = [e["data"]["content"][0]["text"] for e in journal if e["seq"] in span and e["type"] == "user/message"]
    after = client.snapshot(chat)
    assert set(replaced) & {text for _, text in said(before)}
    assert not set(replaced) & {text for _, text in said(after)}
    assert "context" in [message.get("kind") for message in after["messages"]]


def test_what_dsh_tells_the_model_is_not_shown_as_the_users_words(client: Client, chat: Chat) -> None:
    """DSH warns a model that makes one call again and again."""
    task, _ = client.send(chat, "Read the notes")
    for _ in range(3):
        task.script.call("read", {"file_path": "notes.txt"})
    task.finish("There are none")

    snapshot = client.snapshot(chat, "the answer", lambda now: now["activity"] == "idle")
    assert any("You are repeating" in message["text"] for message in snapshot["messages"])
    assert said(snapshot)[-2:] == [("user", task.text), ("assistant", "There are none")]


def test_reading_does_not_wake_a_chat(host: Host, client: Client, computer: Computer, chat: Chat) -> None:
    """After DSH restarts every chat is cold. Only the list of chats may ask DSH for all of them."""
    task, request_id = client.send(chat, "Before the restart")
    task.finish("Done")
    computer.restart("dsh", kill=False)
    journal, listings = host.journal(chat), host.calls("list")

    stream = client.stream(chat)
    assert said(stream.expect("the first snapshot"))[-1] == ("assistant", "Done")
    assert client.snapshot(chat)["activity"] == "idle"
    client.outcome(chat, request_id, "completed")
    client.outlast(chat, 1)
    assert host.calls("list") == listings
    assert client.get("sessions").expect(200)["items"][0]["title"] == chat.title

    assert [
        row["agentAvailable"] for row in host.desktop.controller("list")["items"] if row["sessionId"] == chat.id
    ] == [False]
    assert host.journal(chat) == journal
    client.send(chat, "Wake up")[0].finish("Awake")
    stream.expect("the woken chat's answer", lambda snapshot: said(snapshot)[-1] == ("assistant", "Awake"))
