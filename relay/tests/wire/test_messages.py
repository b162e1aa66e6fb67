import base64
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dshm_relay import wire

UUID = "12345678-1234-4234-8234-123456789abc"
GRANT = wire.Grant(access_id=UUID, token_hash="a" * 64, device_id=None, expires_at=1, max_streams=2)
MESSAGES = [
    wire.Hello(version=1, generation=UUID),
    wire.Grants(version=1, request_id=UUID, grants=[GRANT]),
    wire.Ack(request_id=UUID),
    wire.Open(stream_id=UUID, join_token="A" * 43, generation=UUID),
    wire.Ready(version=1),
]
KINDS = [type(message) for message in MESSAGES]
JSON = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats() | st.just("PRIVATE") | st.just(UUID + "\n"),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.just("PRIVATE"), inner),
    max_leaves=3,
)
quick = settings(derandomize=True, deadline=None)


@pytest.mark.parametrize("message", MESSAGES, ids=lambda message: message.type)
def test_a_message_needs_exactly_its_keys(message):
    fields = json.loads(message.encode())
    assert wire.decode(message.encode(), *KINDS) == message
    missing = [{key: value for key, value in fields.items() if key != gone} for gone in fields]
    for wrong in [*missing, fields | {"request_id": UUID}, message.model_dump(by_alias=False) | {"x": 1}]:
        with pytest.raises(wire.Violation):
            wire.decode(json.dumps(wrong).encode(), *KINDS)


@quick
@given(st.sampled_from(MESSAGES), st.data())
def test_any_other_value_is_taken_as_it_is_or_refused_without_being_quoted(message, data):
    fields = json.loads(message.encode())
    fields[data.draw(st.sampled_from([*fields, "PRIVATE"]))] = data.draw(JSON)
    try:
        outcome = wire.decode(json.dumps(fields).encode(), *KINDS).encode().decode()
    except wire.Violation as violation:
        outcome = str(violation)
    else:
        assert outcome == json.dumps(fields, separators=(",", ":"))
    assert "PRIVATE" not in outcome
    assert "\\n" not in outcome


@pytest.mark.parametrize("payload", [b"\xff", b"[]", b"1", b'{"type":[]}', b"[" * 32_768, b"9" * 32_768])
def test_what_is_no_message_is_a_violation(payload):
    with pytest.raises(wire.Violation):
        wire.decode(payload, *KINDS)


@quick
@given(st.binary(min_size=32, max_size=32), st.sampled_from("ABCDwxyz0189_-=\n"))
def test_a_token_has_one_spelling(secret, last):
    token = base64.urlsafe_b64encode(secret).decode().rstrip("=")
    other = token[:-1] + last
    assert wire.is_token(token)
    assert not wire.is_token(token + last)
    if wire.is_token(other):
        assert base64.urlsafe_b64encode(base64.urlsafe_b64decode(other + "=")).decode() == other + "="
