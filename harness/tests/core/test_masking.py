import base64
import json
import random

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from dshm_e2e.core import mask


@settings(derandomize=True, deadline=None)
@given(st.integers(), st.sampled_from(["{}", "Bearer {}", "a\n{}\n", "'{}'", "/?token={}&b", "ключ:{}"]))
def test_a_token_is_hidden_in_text_and_in_json(seed, frame):
    token = base64.urlsafe_b64encode(random.Random(seed).randbytes(32)).decode().rstrip("=")
    assert mask(frame.format(token)) == frame.format("[masked]")
    assert json.loads(mask(json.dumps(frame.format(token)))) == frame.format("[masked]")


def test_a_compact_invitation_and_a_key_are_hidden():
    assert mask("dshm1:" + "eJw" * 40) == "dshm1:[masked]"
    assert "MIG" not in mask("-----BEGIN PRIVATE KEY-----\nMIG+/=\nMIG\n-----END PRIVATE KEY-----")


def test_a_bot_token_is_hidden_in_a_url():
    assert mask(f"/bot7000000001:{'a-b_c' * 7}/getMe") == "/bot7000000001:[masked]/getMe"


@pytest.mark.parametrize("text", ["test_answer_is_announced_after_it_is_killed", "0f" * 32, "task-0123456789"])
def test_names_and_hashes_stay(text):
    assert mask(text) == text


@pytest.mark.parametrize("frame", ["--capability=keystorePassword=@ -k x", """'cloud:options={"accessKey": "@"}'"""])
def test_a_capabilitys_secret_is_hidden_in_text_and_in_json(frame):
    text, masked = frame.replace("@", "hunter22"), frame.replace("@", "[masked]")
    assert (mask(text), json.loads(mask(json.dumps(text)))) == (masked, masked)
