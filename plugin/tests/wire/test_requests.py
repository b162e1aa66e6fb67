import pytest
from pydantic import ValidationError

from dshm_plugin.commands.admission import payload_hash
from dshm_plugin.errors import ApiError
from dshm_plugin.wire.requests import AnswerQuestion, Cancel, CreateSession, Rename, SendMessage
from dshm_plugin.wire.text import explain

ID = "0B7E2A44-1C2D-4E5F-8A9B-0C1D2E3F4A5B"


def parse(shape, **body):
    return shape.model_validate({"requestId": ID, **body})


@pytest.mark.parametrize(
    ("shape", "body"),
    [
        (SendMessage, {"text": " \n"}),
        (SendMessage, {"text": "secret\0"}),
        (SendMessage, {"text": "secret", "uploadIds": ["a", "a"]}),
        (SendMessage, {"text": "secret", "upload_ids": []}),
        (SendMessage, {"text": "secret", "requestId": f"{ID}\n"}),
        (SendMessage, {"text": "secret", "requestId": ID.replace("-4", "-9")}),
        (CreateSession, {"workspaceId": "w", "presetId": None}),
        (Cancel, {"expectedCursor": True}),
        (Cancel, {"expectedCursor": -2}),
        (Rename, {"title": "secret" + "я" * 126}),
        (AnswerQuestion, {"callId": "c"}),
        (AnswerQuestion, {"callId": "c", "skip": False}),
        (AnswerQuestion, {"callId": "c", "skip": True, "answer": {"answers": [{"id": "q", "selected": []}]}}),
    ],
)
def test_a_wrong_body_is_refused_without_being_quoted(shape, body):
    with pytest.raises(ValidationError) as refusal:
        parse(shape, **body)

    assert "secret" not in explain(refusal.value)


def test_text_is_limited_in_bytes():
    assert parse(SendMessage, text="я" * 16_384).request_id == ID.lower()
    with pytest.raises(ApiError, match="payload_too_large"):
        parse(SendMessage, text="я" * 16_384 + "x")


def test_defaults_hash_as_if_omitted_and_all_else_counts():
    def digest(session_id="chat", **body):
        return payload_hash(session_id, parse(SendMessage, **{"text": "Hello", **body}))

    assert digest() == digest(delivery="queue", uploadIds=[])
    assert (
        len({digest(), digest("other"), digest(text="Hello "), digest(delivery="steer"), digest(uploadIds=["a"])}) == 5
    )
