import json

import pytest
from cryptography import x509

from dshm_plugin.owner import certificate


def certificate_of(owner):
    return x509.load_pem_x509_certificate(owner.config.tls.cert_path.read_bytes())


def names(owner):
    extension = certificate_of(owner).extensions.get_extension_for_class(x509.SubjectAlternativeName)
    return [str(name.value) for name in extension.value]


def test_setup_direct_names_every_host_in_a_p256_certificate(direct):
    shown = {"valid": True, "baseUrl": "https://127.0.0.1:19445", "workspaceSource": "dsh-registry", "port": 19445}

    assert direct.does("verify-config") == shown
    assert names(direct) == ["127.0.0.1", "desk.example"]
    assert certificate_of(direct).public_key().curve.name == "secp256r1"


def test_a_second_setup_changes_nothing(direct, route):
    before = {path: path.read_bytes() for path in direct.config_path.parent.rglob("*.*")}

    assert direct.is_refused("setup-direct", "--host", "127.0.0.1") == "config_exists"
    assert direct.is_refused("setup-relay", "--url", "ws://127.0.0.1:1", "--route", route) == "config_exists"
    assert {path: path.read_bytes() for path in direct.config_path.parent.rglob("*.*")} == before


@pytest.mark.parametrize("host", ["https://desk.example", "desk.example:19445", "a b", ""])
def test_a_host_that_is_no_bare_name_is_refused(owner, host):
    assert owner.is_refused("setup-direct", "--host", host) == "invalid_host"
    assert not owner.config_path.parent.exists()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_setup_relay_takes_the_route_and_url_as_people_pass_them_on(owner, route, encoding):
    route.write_text(route.read_text() + "\r\n", encoding)

    owner.does("setup-relay", "--url", " WSS://Relay.Example:443/dsh/ ", "--route", route, "--dsh-version", "9.9")

    config = owner.config
    assert (config.relay.url, config.bind, config.dsh_version) == ("wss://relay.example/dsh", "127.0.0.1", "9.9")
    assert f"h-{'a' * 32}.dsh.invalid" in names(owner)
    assert owner.does("verify-config")["valid"]


def test_setup_relay_writes_nothing_for_what_would_not_work(owner, route, tmp_path):
    def refusal(url="wss://relay.example", *more):
        return owner.is_refused("setup-relay", "--url", url, "--route", route, *more)

    assert refusal("ws://relay.example") == "invalid_config"
    assert refusal("wss://relay.example", "--ca", tmp_path / "missing.pem") == "invalid_certificate"
    route.write_text("{}")
    assert refusal() == "invalid_route"
    route.unlink()
    assert refusal() == "invalid_route"
    assert not owner.config_path.exists()


def test_init_offers_one_folder(owner, tmp_path):
    shown = owner.does("init", "--workspace", tmp_path, "--dev-http")

    assert (shown["baseUrl"], shown["workspaceSource"]) == ("http://127.0.0.1:9443", "explicit")
    assert [(each.id, each.path) for each in owner.config.workspaces] == [("default", tmp_path.resolve())]


def test_init_checks_the_owners_certificate(owner, tmp_path):
    cert, key, other_key = (tmp_path / name for name in ("cert.pem", "key.pem", "other.pem"))
    for path, content in zip((cert, key), certificate.create(["desk.example"]), strict=True):
        path.write_bytes(content.replace(b"\n", b"\r\n"))
    other_key.write_bytes(certificate.create(["desk.example"])[1])
    init, url = ("init", "--workspace", tmp_path, "--cert", cert), ("--url", "https://desk.example")

    assert owner.is_refused(*init) == "invalid_arguments"
    assert owner.is_refused(*init, "--key", other_key, *url) == "invalid_certificate"
    assert owner.is_refused(*init, "--key", key, "--url", "https://other.example") == "invalid_certificate"
    assert owner.does(*init, "--key", key, *url)["baseUrl"] == "https://desk.example"


def test_verify_config_notices_a_folder_that_is_gone(owner, tmp_path):
    assert owner.is_refused("verify-config") == "file_missing"
    (folder := tmp_path / "work").mkdir()
    owner.does("init", "--workspace", folder, "--dev-http")
    folder.rmdir()

    assert owner.is_refused("verify-config") == "invalid_config"
    assert json.loads(owner.config_path.read_text())["version"] == 1
