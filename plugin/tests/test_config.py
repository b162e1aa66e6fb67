import json

import pytest

from dshm_plugin import config
from dshm_plugin.errors import OwnerError

TLS = {"certPath": "cert.pem", "keyPath": "key.pem"}
GOOD = {"hostName": "Мой ПК", "port": 9443, "statePath": "state.db", "tls": TLS, "workspaceSource": "dsh-registry"}
RELAY = {"url": "wss://relay.example", "routeId": "a" * 32, "connectorToken": "secret".ljust(43, "t")}


def folders(*ids):
    return {"workspaceSource": None, "workspaces": [{"id": each, "name": "Work", "path": each} for each in ids]}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_file_saved_on_windows_reads_the_same(tmp_path, encoding):
    (path := tmp_path / "config.json").write_text(
        json.dumps(GOOD, indent=2, ensure_ascii=False), encoding, newline="\r\n"
    )

    loaded = config.load(path)

    assert (loaded.host_name, loaded.state_path) == ("Мой ПК", tmp_path.resolve() / "state.db")


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"prot": 1}, "prot"),
        ({"hostName": "two\nlines"}, "hostName: must not hold a line break"),
        ({"port": 70_000}, "port"),
        ({"version": 2}, "newer plugin"),
        ({"tls": None}, "exactly one of tls"),
        ({"tls": None, "allowInsecureLoopback": True, "bind": "0.0.0.0"}, "needs bind 127.0.0.1"),
        ({"publicUrl": "http://desk.example"}, "https://"),
        ({"publicUrl": "https://desk.example:99999"}, "publicUrl"),
        ({"relay": RELAY | {"connectorToken": "secret"}}, "relay.connectorToken"),
        ({"relay": RELAY | {"url": "wss://me:secret@relay.example"}}, "relay.url"),
        ({"relay": RELAY, "bind": "::1"}, "bind must be"),
        (folders("a", "a"), "of its own"),
        (folders("All"), "must not be `all`"),
        (folders("*"), "asterisk"),
    ],
)
def test_a_mistake_is_named_and_no_secret_is_quoted(tmp_path, changes, message):
    with pytest.raises(OwnerError, match=message) as refusal:
        config.validate(GOOD | changes, tmp_path / "config.json")

    assert "secret" not in str(refusal.value).replace(str(tmp_path), "")


@pytest.mark.parametrize(
    ("content", "message"),
    [(b'{\n"a": 1,\n}', "line"), ('"Я"'.encode("cp1251"), "UTF-8"), (b"[" * 10**6, "JSON")],
    ids=["comma", "code page", "nested"],
)
def test_a_file_that_is_no_json_says_so(tmp_path, content, message):
    (path := tmp_path / "config.json").write_bytes(content)

    with pytest.raises(OwnerError, match=message):
        config.load(path)
