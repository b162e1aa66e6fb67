"""`docker compose up` with no harness around it."""

import json
import secrets

import pytest

from dshm_e2e.core import until
from dshm_e2e.core.processes import Sandbox
from dshm_e2e.run.lanes.compose import cleanup, engine
from dshm_e2e.run.lanes.compose.containers import Container
from dshm_e2e.run.lanes.compose.project import PORTS

SERVERS = {"relay", "plugin", "mitmproxy", "model", "toxiproxy"}


@pytest.fixture(scope="module")
def project():
    """With a name and ports of its own, so that it may run beside a stack that is in use."""
    name = f"dshm-by-hand-{secrets.token_hex(4)}"
    with Sandbox() as sandbox:
        ports = {f"DSHM_{service}_PORT": str(sandbox.port()) for service in PORTS}
        try:
            engine.compose(["--project-name", name, "up", "--build", "--wait"], ports)
            yield name
        finally:
            engine.compose(["--project-name", name, "down", "--volumes", "--timeout", "0"], ports)


def containers(docker, project):
    found = docker.containers.list(all=True, filters={"label": f"com.docker.compose.project={project}"})
    return {each.labels["com.docker.compose.service"]: each for each in found}


def test_every_server_is_healthy_and_the_emulator_stays_out(docker, project):
    health = {name: each.health for name, each in containers(docker, project).items()}
    assert {name for name in health if health[name] == "healthy"} == SERVERS
    assert "emulator" not in health


def test_the_connector_reaches_the_relay(project):
    """An invitation is written only once the relay has acknowledged its grant."""
    until("the connector", Container(project, "relay").log, lambda log: "control opened" in log, within_s=60)
    plugin, file = Container(project, "plugin"), "/stack/plugin/invitations/phone.json"
    rights = ("--read", "all", "--execute", "all")
    plugin.run(["dshm-plugin", "remote-pair", "--config", "/stack/plugin/config.json", *rights, "--output", file])
    assert json.loads(plugin.run(["cat", file]))["relay"]["accessToken"]


def test_nothing_runs_as_root_and_ports_are_on_loopback_only(docker, project):
    found = containers(docker, project).values()
    users = {config["User"] for each in found for config in (each.attrs["Config"], each.image.attrs["Config"])}
    addresses = {binding["HostIp"] for each in found for bindings in each.ports.values() for binding in bindings or ()}
    assert (users, addresses) == ({"10001:10001"}, {"127.0.0.1"})


def test_a_run_does_not_remove_it(docker, project):
    cleanup.remove_stacks(cleanup.is_abandoned)
    assert containers(docker, project).keys() >= SERVERS
