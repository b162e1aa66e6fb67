import pytest
from journals import answer, entry, event, inserted, numbered, prompt

from dshm_plugin.chats import transcript
from dshm_plugin.chats.surface import Unsupported


def shown(*events):
    return transcript.messages(numbered(*events), {"mine": "request"})


@pytest.mark.parametrize(
    ("source", "kind"), [("user", "message"), ("tool-jobs", "agent_event"), ("time-context", "context"), ("new", None)]
)
def test_the_kind_follows_the_source(source, kind):
    assert shown(prompt("a", kind=source))[0].get("kind") == kind


def test_request_id_and_delivery_are_given_only_where_proven():
    messages = shown(inserted("mine"), inserted("mine", target="next-step"), prompt("mine"), prompt("other"))

    assert [(each.get("requestId"), each.get("delivery")) for each in messages] == [("request", "steer"), (None, None)]


def test_nothing_that_the_phone_would_refuse_gets_through():
    file = {"type": "file", "attachment": {"attachmentId": "sha256:1", "name": "a/b\n" + "я" * 200, "bytes": 1}}

    (message,) = shown(prompt("a", "Before"), prompt("a", "Edited", parts=[file, file]), answer(""))

    assert message["text"] == "Edited"
    assert [each["name"] for each in message["attachments"]] == ["a_b_" + "я" * 126]


def test_a_gap_or_a_strange_message_shows_nothing():
    with pytest.raises(Unsupported):
        transcript.messages(numbered(prompt("a")) + numbered(prompt("b"), first=2), {})
    with pytest.raises(Unsupported):
        shown({**event("user/message", id="a"), "surfaceOp": "append"})


def test_the_queue_lists_peoples_messages_with_the_steered_first():
    inbox = {"next-turn": [entry("mine", "я" * 20_000)], "next-step": [entry("job", kind="tool-jobs"), entry("b")]}

    steered, queued = transcript.queue(inbox, {"mine": "request"})

    assert steered == {"id": "id-b", "text": "Hello", "delivery": "steer"}
    assert (queued["delivery"], queued["requestId"], len(queued["text"].encode())) == ("queue", "request", 32 * 1024)
