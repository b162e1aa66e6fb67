"""The one poll that covers all of a device's chats."""

import uuid

import pytest

from dshm_e2e import Chat, Client, Computer, Host

pytestmark = pytest.mark.contract

NEVER = "1970-01-01T00:00:00.000Z"


def gone(request_id: str) -> dict:
    return {"requestId": request_id, "status": "unknown", "updatedAt": NEVER, "gone": True}


def test_one_poll_follows_every_chat_and_names_each_question(client: Client, computer: Computer, chat: Chat) -> None:
    assert client.get("capabilities").expect(200)["capabilities"]["deviceOutcomes"] is True
    other = computer.create_chat()
    (quiet, first), (asking, second) = client.send(chat, "Work"), client.send(other, "Ask twice")
    ids = [second, first, *(str(uuid.uuid4()) for _ in range(30))]
    working = client.outcome(chat, first, "running")
    client.outcome(None, second, "running")

    poll = client.hold_poll(None, *ids)
    asking.ask("Colour?", "Red")
    question, unchanged, *unsent = poll.reply().expect(200)["outcomes"]
    assert (question["status"], unchanged) == ("waiting", working)
    assert unsent == [{"requestId": each, "status": "unknown", "updatedAt": NEVER} for each in ids[2:]]

    computer.restart("plugin")
    assert client.outcome(None, second, "waiting") == client.outcome(other, second, "waiting") == question
    card = client.snapshot(other, "the question", lambda snapshot: snapshot.get("pendingQuestions"))
    client.run(f"sessions/{other.id}/answers", callId=card["pendingQuestions"][0]["callId"], skip=True)
    asking.wait_until("running")
    asking.ask_approval()
    assert client.outcome(None, second, "waiting")["waitingFor"] != question["waitingFor"]

    poll = client.hold_poll(None, *ids)
    quiet.finish("Done")
    done = poll.reply().expect(200)["outcomes"][1]
    assert (done["status"], "waitingFor" in done) == ("completed", False)

    poll = client.hold_poll(None, *ids)
    computer.restart("plugin", kill=False)
    assert poll.reply().gist == "503 unavailable"


def test_a_chat_that_is_gone_or_unreadable_spoils_no_other(host: Host, computer: Computer, chat: Chat) -> None:
    archived, hidden = computer.create_chat(), computer.create_chat(workspace_id=host.create_workspace())
    host.list_workspaces_in_config()
    client, other = host.pair(), host.pair()
    tasks, ids = zip(*(client.send(each, "Work") for each in (chat, archived, hidden)), strict=True)
    tasks[1].finish("Done")
    running = client.outcome(None, ids[0], "running")
    client.outcome(None, ids[1], "completed")
    client.outcome(None, ids[2], "running")
    assert other.outcome(None, ids[0], "unknown") == {"requestId": ids[0], "status": "unknown", "updatedAt": NEVER}

    poll = client.hold_poll(None, *ids)
    host.desktop.archive(archived.id)
    assert poll.reply().expect(200)["outcomes"][:2] == [running, gone(ids[1])]

    poll = client.hold_poll(None, *ids)
    host.grant(client, read=host.workspace_id, execute=host.workspace_id)
    assert poll.reply().expect(200)["outcomes"] == [running, gone(ids[1]), gone(ids[2])]

    with host.failing("page", "internal"):
        host.desktop.controller("rename", sessionId=chat.id, title="Grown")
        assert "gone" not in client.outcome(None, ids[0], "unknown")
    assert client.outcome(None, ids[0], "running") == running

    poll = client.hold_poll(None, *ids)
    host.revoke(client)
    assert poll.reply().gist == "401 unauthorized"
