"""What a device may see and do, and how soon a change of that takes effect."""

import uuid

import pytest

from dshm_e2e import Chat, Client, Computer, Host

pytestmark = pytest.mark.contract

MUTATIONS = {
    "messages": {"text": "Not allowed"},
    "cancellations": {"expectedCursor": 0},
    "queue": {"itemId": "item", "action": "remove"},
    "title": {"title": "Not allowed"},
    "model": {"provider": "provider", "model": "model"},
    "answers": {"callId": "call", "skip": True},
}
READS = ("", "/events", f"/prompt-outcomes?requestId={uuid.uuid4()}", "/attachments/image", "/files/file")


def writes(client: Client, chat: Chat) -> set[str]:
    commands = [client.command(f"sessions/{chat.id}/{route}", **fields) for route, fields in MUTATIONS.items()]
    return {reply.gist for reply in (*commands, client.upload(chat, b"Not allowed"))}


def reads(client: Client, chat: Chat) -> set[str]:
    return {client.get(f"sessions/{chat.id}{route}").gist for route in READS}


def test_a_device_reads_and_writes_only_in_its_workspaces(host: Host, computer: Computer, chat: Chat) -> None:
    own, readable, hidden = host.workspace_id, host.create_workspace("Readable"), host.create_workspace("Hidden")
    read_only, unseen = computer.create_chat(workspace_id=readable), computer.create_chat(workspace_id=hidden)
    archived = computer.create_chat()
    archived.archive()
    host.list_workspaces_in_config()
    client = host.pair(read=f"{own},{readable}", execute=own)
    journals = [host.journal(each) for each in (read_only, unseen, archived)]

    workspaces = client.get("workspaces").expect(200)["items"]
    assert {item["id"]: item["canExecute"] for item in workspaces} == {own: True, readable: False}
    listed = client.get("sessions").expect(200)["items"]
    listed = {item["id"]: item["canExecute"] for item in listed}
    assert [listed.get(each.id) for each in (chat, read_only, unseen, archived)] == [True, False, None, None]
    assert client.get(f"sessions?workspaceId={hidden}").gist == "403 forbidden"

    assert client.snapshot(read_only)["session"]["canExecute"] is False
    assert writes(client, read_only) == {"403 forbidden"}
    for workspace_id in (readable, hidden, "no-such-workspace"):
        assert client.command("sessions", workspaceId=workspace_id).gist == "403 forbidden"

    for absent in (unseen, archived):
        assert reads(client, absent) | writes(client, absent) == {"404 not_found"}
    assert client.get(f"sessions/{unseen.id}").json == client.get(f"sessions/session-{uuid.uuid4()}").expect(404)
    assert [host.journal(each) for each in (read_only, unseen, archived)] == journals


def test_narrowed_rights_reach_a_stream_an_upload_a_replay_and_a_held_poll(host: Host, chat: Chat) -> None:
    client, elsewhere = host.pair(), host.create_workspace()
    assert elsewhere in [item["id"] for item in client.get("workspaces").json["items"]], "`all` covers later ones"
    host.list_workspaces_in_config()
    task, request_id = client.send(chat, "Work on")
    client.outcome(chat, request_id, "running")
    stream, uploads = client.stream(chat), client.hold_uploads(chat, 4)

    host.grant(client, read="all", execute=None)

    stream.expect("the loss of execute", lambda snapshot: not snapshot["session"]["canExecute"])
    uploads[0].send(b"late")
    assert uploads[0].reply().gist == "403 forbidden"
    assert client.command(f"sessions/{chat.id}/messages", requestId=request_id, text=task.text).gist == "403 forbidden"

    poll = client.hold_poll(chat, request_id)
    host.grant(client, read=elsewhere, execute=None)

    stream.expect_end()
    task.finish("Not for this device")
    assert poll.reply().gist == "404 not_found"


@pytest.mark.parametrize(("change", "refusal"), [("archiving", "404 not_found"), ("revocation", "401 unauthorized")])
def test_a_change_ends_what_is_under_way(host: Host, client: Client, chat: Chat, change: str, refusal: str) -> None:
    task, request_id = client.send(chat, "Work on")
    task.finish("Done")
    client.wait_until_idle(chat)
    client.outcome(chat, request_id, "completed")
    stream, uploads, poll = client.stream(chat), client.hold_uploads(chat, 4), client.hold_poll(chat, request_id)

    if change == "archiving":
        chat.archive()
    else:
        host.revoke(client)

    stream.expect_end()
    uploads[0].send(b"late")
    assert uploads[0].reply().gist == refusal
    assert poll.reply().gist == refusal


def test_a_device_learns_nothing_of_anothers_commands(host: Host, chat: Chat) -> None:
    owner, other = host.pair(), host.pair()
    messages = f"sessions/{chat.id}/messages"
    upload_id = owner.upload(chat, b"private").expect(201)["uploadId"]
    running, running_id = owner.send(chat, "First")
    running.wait_until("running")
    queued, queued_id = owner.send(chat, "Second")

    assert other.get(f"commands/{running_id}").json == other.get(f"commands/{uuid.uuid4()}").expect(404)
    assert other.poll(chat, running_id, queued_id).reply().expect(200)["outcomes"] == [
        {"requestId": request_id, "status": "unknown", "updatedAt": "1970-01-01T00:00:00.000Z"}
        for request_id in (running_id, queued_id)
    ]
    seen = other.get(f"sessions/{chat.id}").content.decode()
    assert [text in seen for text in (running.text, queued.text, running_id, queued_id)] == [True, True, False, False]
    assert other.command(messages, text="Mine now", uploadIds=[upload_id]).gist == "404 not_found"
    assert other.delete(f"sessions/{chat.id}/uploads/{upload_id}").gist == "404 not_found"

    owner.outcome(chat, running_id, "running")
    poll = owner.hold_poll(chat, running_id)
    other.hold_poll(chat, running_id)
    twin, _ = other.send(chat, "Under the same id", requestId=running_id)
    running.finish("One")
    assert poll.reply().expect(200)["outcomes"][0]["status"] == "completed"
    queued.finish("Two")
    twin.fail("Three")
    other.outcome(chat, running_id, "failed")
    owner.outcome(chat, running_id, "completed")
    assert owner.delete(f"sessions/{chat.id}/uploads/{upload_id}").gist == "204"
