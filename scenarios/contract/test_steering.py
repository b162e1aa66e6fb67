"""Changing a running turn: its queue, steering it, and stopping it."""

import pytest

from dshm_e2e import Chat, Client

pytestmark = pytest.mark.contract


def queue(client: Client, chat: Chat) -> dict[str, dict]:
    return {item["requestId"]: item for item in client.snapshot(chat).get("pendingQueue", [])}


def rejection(client: Client, target: str, **fields: object) -> str:
    """The gist of a command's replay, once it has settled."""
    receipt = client.settled(client.command(target, **fields))
    return client.command(target, requestId=receipt["requestId"], **fields).gist


def test_steered_prompts_join_the_turn_and_queued_ones_wait(client: Client, chat: Chat) -> None:
    edit = f"sessions/{chat.id}/queue"
    first, first_id = client.send(chat, "First")
    first.say("Working")
    client.snapshot(chat, "the agent at work", lambda snapshot: snapshot["messages"][-1]["text"] == "Working")
    (kept, kept_id), (removed, removed_id), (moved, moved_id) = (client.send(chat, text) for text in "ABC")
    steered, steered_id = client.send(chat, "Steered", delivery="steer")

    items = queue(client, chat)
    assert {request_id: (item["text"], item["delivery"]) for request_id, item in items.items()} == {
        kept_id: (kept.text, "queue"),
        removed_id: (removed.text, "queue"),
        moved_id: (moved.text, "queue"),
        steered_id: (steered.text, "steer"),
    }
    client.run(edit, itemId=items[removed_id]["id"], action="remove")
    client.run(edit, itemId=items[moved_id]["id"], action="steer")
    assert rejection(client, edit, itemId=items[removed_id]["id"], action="steer") == "409 rejected conflict"
    assert rejection(client, edit, itemId="no-such-item", action="remove") == "409 rejected conflict"
    deliveries = {request_id: item["delivery"] for request_id, item in queue(client, chat).items()}
    assert deliveries == {kept_id: "queue", moved_id: "steer", steered_id: "steer"}
    assert "turnId" not in client.outcome(chat, removed_id, "rejected")
    client.outcome(chat, moved_id, "queued")

    first.yield_to_steering(", done")
    moved.finish("Both taken into account")
    kept.finish("In a turn of its own")

    turns = [client.outcome(chat, each, "completed")["turnId"] for each in (first_id, steered_id, moved_id, kept_id)]
    assert turns[0] == turns[1] == turns[2] != turns[3]
    assert (removed.state, removed.runs) == ("deleted", 0)
    messages = client.snapshot(chat)["messages"]
    sent = [
        (message["requestId"], message["delivery"])
        for message in messages
        if message["text"] in {first.text, steered.text, moved.text, kept.text}
    ]
    assert sent == [(first_id, "queue"), (steered_id, "steer"), (moved_id, "steer"), (kept_id, "queue")]


def test_a_stop_needs_a_running_turn_and_the_cursor_that_the_device_saw(client: Client, chat: Chat) -> None:
    stop = f"sessions/{chat.id}/cancellations"
    idle = client.snapshot(chat)["cursor"]
    assert rejection(client, stop, expectedCursor=idle) == "409 rejected conflict"
    for cursor in (-2, 1.5, "1", True):
        assert client.command(stop, expectedCursor=cursor).gist == "400 invalid_request", cursor

    task, request_id = client.send(chat, "Work on")
    task.say("Working")
    seen = client.snapshot(chat, "the agent at work", lambda snapshot: snapshot["messages"][-1]["text"] == "Working")
    for stale in (idle, seen["cursor"] + 1):
        assert rejection(client, stop, expectedCursor=stale) == "409 rejected conflict"
    assert task.state == "running"

    receipt = client.run(stop, expectedCursor=seen["cursor"])
    task.wait_until("stopped")
    assert "turnId" in client.outcome(chat, request_id, "rejected")
    assert "failure" not in client.wait_until_idle(chat)

    later, _ = client.send(chat, "The next turn")
    later.wait_until("running")
    assert client.command(stop, requestId=receipt["requestId"], expectedCursor=seen["cursor"]).expect(200) == receipt
    later.finish("The replay did not stop me")
