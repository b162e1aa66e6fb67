"""The relay's image, run as docs/relay.md says."""

import json
import ssl
import urllib.request

import pytest

from dshm_e2e.core import certificates, until
from dshm_e2e.run.lanes.compose import images

STATE = ("--state", "/data/relay.sqlite")


@pytest.fixture
def tls(tmp_path):
    identity = certificates.issue(tmp_path, "relay", ["127.0.0.1"], issuer=certificates.authority())
    identity.certificate.rename(tmp_path / "fullchain.pem").chmod(0o644)
    identity.key.rename(tmp_path / "privkey.pem").chmod(0o644)
    tmp_path.chmod(0o755)
    return tmp_path


@pytest.fixture
def relay(docker, tls):
    image, data = images.relay(None).name(), docker.volumes.create()
    settings = {"volumes": [f"{data.name}:/data", f"{tls}:/tls:ro"], "read_only": True, "cap_drop": ["ALL"]}
    docker.containers.run(image, ["init", *STATE], remove=True, **settings)
    container = docker.containers.run(image, detach=True, ports={8088: ("127.0.0.1", None)}, **settings)
    yield container
    container.remove(force=True)
    data.remove()


def test_it_serves_provisions_and_stops_cleanly(relay):
    until("the relay to listen", relay.logs, lambda log: b"listening on" in log, within_s=60)
    relay.reload()
    trust = ssl.create_default_context(cafile=certificates.authority().certificate)
    http = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=trust))
    assert json.load(http.open(f"https://127.0.0.1:{relay.ports['8088/tcp'][0]['HostPort']}/healthz")) == {"ok": True}

    _, *health_check = relay.attrs["Config"]["Healthcheck"]["Test"]
    assert relay.exec_run(health_check).exit_code == 0
    assert relay.exec_run(["dshm-relay", "provision", *STATE, "--output", "route.json"]).exit_code == 0
    assert json.loads(relay.exec_run(["cat", "route.json"]).output).keys() == {"routeId", "connectorToken"}
    assert relay.exec_run(["python", "-c", "import pytest"]).exit_code == 1

    relay.stop()
    assert relay.wait()["StatusCode"] == 0
