"""The limits on commands that DSH has not yet finished with."""

import uuid

import pytest

from dshm_e2e import Chat, Client, Computer, Host, Reply

pytestmark = pytest.mark.contract


def test_the_33rd_unfinished_command_is_refused_and_can_be_sent_again(host: Host, chat: Chat) -> None:
    """It leaves no receipt and keeps its upload. A replay needs no slot."""
    first, second = host.pair(), host.pair()
    title, messages = f"sessions/{chat.id}/title", f"sessions/{chat.id}/messages"
    upload = second.upload(chat, b"kept").expect(201)
    task = chat.new_task("One too many")
    late = {"requestId": str(uuid.uuid4()), "text": task.text, "uploadIds": [upload["uploadId"]]}

    with host.holding("rename") as wait_for:
        held = [(device, device.command(title, title="Held")) for device in (first, second) for _ in range(16)]
        assert {reply.gist for _, reply in held} == {"202 pending"}
        wait_for(32)

        assert second.post(messages, late).gist == "429 rate_limited"
        assert second.get(f"commands/{late['requestId']}").gist == "404 not_found"
        assert first.command(title, title="Held", requestId=held[0][1].json["requestId"]).gist == "202 pending"

    assert {device.settled(reply)["status"] for device, reply in held} == {"accepted"}
    second.run(messages, **late)
    assert [attachment.data for attachment in task.attachments()] == [b"kept"]


def test_only_16_unfinished_commands_may_carry_attachments(host: Host, computer: Computer, chat: Chat) -> None:
    first, second = host.pair(), host.pair()
    other_chat = computer.create_chat()

    def send_file(device: Client, to: Chat) -> Reply:
        upload_id = device.upload(to, b"file").expect(201)["uploadId"]
        return device.command(f"sessions/{to.id}/messages", text="", uploadIds=[upload_id])

    chat.send_from_desktop("Keep the queue waiting")
    with host.holding("prompt"):
        held = [(device, send_file(device, chat)) for device in (first, second) for _ in range(8)]
        assert {reply.gist for _, reply in held} == {"202 pending"}
        assert send_file(first, other_chat).gist == "429 rate_limited"
        assert first.command(f"sessions/{other_chat.id}/messages", text="Only text").gist == "202 pending"

    assert {device.settled(reply)["status"] for device, reply in held} == {"accepted"}
    assert first.settled(send_file(first, other_chat))["status"] == "accepted"


def test_a_chat_has_room_for_20_files_that_dsh_has_not_taken(host: Host, chat: Chat) -> None:
    first, second = host.pair(), host.pair()
    messages = f"sessions/{chat.id}/messages"

    def files(device: Client, count: int) -> dict:
        upload_ids = [device.upload(chat, b"file").expect(201)["uploadId"] for _ in range(count)]
        return {"requestId": str(uuid.uuid4()), "text": "", "uploadIds": upload_ids}

    with host.holding("prompt"):
        assert [device.post(messages, files(device, 10)).gist for device in (first, second)] == ["202 pending"] * 2
        late = files(first, 1)
        assert first.post(messages, late).gist == "429 rate_limited"

    first.eventually("200 accepted", lambda: first.post(messages, late))
