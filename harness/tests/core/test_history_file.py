import gzip
from dataclasses import replace

import pytest
from histories import broken, history, poll, send
from hypothesis import given, settings
from hypothesis import strategies as st

from dshm_e2e.core import Broken, History, Injection, LogRead, Secret, Step, Stretch, history_file
from dshm_e2e.mobile.app.notices import Error, Stopped, Stray
from dshm_e2e.mobile.app.shade import Posted
from dshm_e2e.mobile.events import State

TOKEN = "Aa" * 21 + "A"


def reloaded(history, directory):
    history_file.save(history, "test_it", directory / "saved")
    return history_file.load(directory / "saved")


def test_every_event_comes_back_as_it_was(tmp_path):
    posts = [Posted(1, notice, None) for notice in (Error("Chat", "no"), Stopped("expired", "Chat"), Stray("?"))]
    whole = history(*posts, Stretch(2, State.KILLED), Injection(2, "phone.doze", "Doze", True, 3))
    name, loaded, _ = reloaded(whole, tmp_path)
    assert (name, loaded.taken, loaded.events[1:]) == ("test_it", whole.taken, whole.events[1:])


@settings(max_examples=30, derandomize=True, deadline=None)
@given(st.text(max_size=30))
def test_any_text_survives(tmp_path_factory, text):
    assert reloaded(History([Step(1, text)]), tmp_path_factory.mktemp("text"))[1].events == (Step(1, text),)


@pytest.mark.parametrize(("text", "saved"), [("\ud800", "?"), (f"\n{TOKEN[1:]}", f"\n{TOKEN[1:]}")])
def test_text_that_is_awkward_in_json_leaves_the_file_whole(tmp_path, text, saved):
    exchange = replace(send(), request={"text": text, "password": "hunter2"})
    assert reloaded(History([exchange]), tmp_path)[1].events[0].request == {"text": saved, "password": "[masked]"}


@pytest.mark.parametrize("secret", [TOKEN, "1234567:short"])
def test_the_file_holds_no_secret_and_a_leak_is_still_found(tmp_path, secret):
    def with_log(text):
        exchanges = [replace(send(), token=secret), poll("completed")]
        return history(Secret(0, secret), LogRead(90, "plugin", text), exchanges=exchanges)

    assert broken(reloaded(with_log(f"an unknown {'Bb' * 21}B"), tmp_path)[1]) == []
    assert "BbBb" not in gzip.decompress((tmp_path / "saved").read_bytes()).decode()
    assert broken(reloaded(with_log(f"Bearer {secret}"), tmp_path)[1]) == ["No crash, no leak"]
    assert secret not in gzip.decompress((tmp_path / "saved").read_bytes()).decode()


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (b"plain", "no whole history"),
        (gzip.compress(b'{"version": 1}', mtime=0)[:-9], "no whole history"),
        (gzip.compress(b'{"version": 1}', mtime=0), "no whole history"),
        (gzip.compress(b'{"version": 2}', mtime=0), "Upgrade dshm-e2e"),
        (
            gzip.compress(b'{"version":1,"scenario":"","began":0,"taken":0,"events":[["New",{}]]}', mtime=0),
            "unknown events: New",
        ),
    ],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, content, said):
    (tmp_path / "saved").write_bytes(content)
    with pytest.raises(Broken, match=said):
        history_file.load(tmp_path / "saved")
