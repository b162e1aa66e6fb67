import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dshm_relay import request

TOKEN = "PRIVATE" + "A" * 36
HEAD = (
    "GET /a/v1/mobile HTTP/1.1\r\nconnection: keep-alive, Upgrade\r\nUPGRADE: WebSocket\r\nSec-WebSocket-Version:13\r\n"
    f"Sec-WebSocket-Key: {'A' * 22}==\r\nX-DSH-Route: {'0' * 32}\r\nAuthorization: Bearer {TOKEN} \r\nX-DSH-Access: id"
).encode()


def test_names_have_no_case_and_values_no_padding():
    asked = request.parse(HEAD)
    credentials = request.credentials(asked, "/a")
    assert asked.is_upgrade
    assert (credentials.endpoint.name, credentials.token, credentials.access_id) == ("mobile", TOKEN, "id")
    assert "PRIVATE" not in repr((asked, credentials))


@pytest.mark.parametrize(
    ("head", "status"),
    [
        (HEAD.replace(b"/a/", b"/"), 404),
        (HEAD + b"\r\nX: y" * 26, 400),
        (HEAD + b"\r\n folded", 400),
        (HEAD + b"\r\nX : y", 400),
        (HEAD + b"\nOrigin: hidden", 400),
        (HEAD.replace(b"HTTP/1.1", b"HTTP/1.0"), 400),
        (HEAD.replace(b":13", b":8"), 400),
        (HEAD.replace(b"==", b""), 400),
    ],
)
def test_refusals(head, status):
    with pytest.raises(request.Refusal) as refusal:
        request.credentials(request.parse(head), "/a")
    assert refusal.value.status == status


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.integers(0, len(HEAD)), st.integers(0, 8), st.binary(max_size=4))
def test_a_damaged_head_is_read_or_refused_without_being_quoted(at, removed, inserted):
    try:
        outcome = repr(request.credentials(request.parse(HEAD[:at] + inserted + HEAD[at + removed :]), "/a"))
    except request.Refusal as refusal:
        outcome = str(refusal)
    assert "PRIVATE" not in outcome
