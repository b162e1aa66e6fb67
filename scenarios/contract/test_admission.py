"""The limits on commands that DSH has not yet finished with."""

import uuid

import pytest

from dshm_e2e import Chat, Host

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
