"""The faults that the lane makes, on images that it was given."""

import pytest

from dshm_e2e.core import Broken, until
from dshm_e2e.run.lanes import startup
from dshm_e2e.run.lanes.compose import images
from dshm_e2e.run.options import Options

GIVEN = {"relay": "dshm-test/relay:candidate", "plugin": "dshm-test/plugin:candidate"}
PROCESS_STATES = "cat /proc/[0-9]*/stat 2>/dev/null | cut -d' ' -f3"


@pytest.fixture(scope="module")
def lane(docker):
    docker.images.get(images.relay(None).name()).tag(GIVEN["relay"])
    docker.images.get(images.plugin(None).name()).tag(GIVEN["plugin"])
    with startup.started(Options(lane="compose", relay_image=GIVEN["relay"], plugin_image=GIVEN["plugin"])) as lane:
        yield lane
    for name in GIVEN.values():
        docker.images.remove(name)


@pytest.fixture(scope="module")
def stack(lane):
    return lane.stack


@pytest.mark.parametrize("part", GIVEN)
def test_a_given_image_runs_and_is_named_with_its_digest(docker, lane, part):
    container = docker.containers.get(lane.stack.services["dsh" if part == "plugin" else part].id)
    assert container.attrs["Config"]["Image"] == GIVEN[part]
    assert lane.facts[f"{part.title()} image"] == f"{GIVEN[part]} ({container.image.id})"


def test_an_image_that_is_not_there_is_an_obstacle():
    with pytest.raises(Broken, match="--relay-image names dshm-test/none, which Docker does not have"):
        startup.require_usable(Options(lane="compose", relay_image="dshm-test/none"))


@pytest.mark.parametrize("part", ["relay", "plugin", "dsh", "mitmproxy"])
def test_a_killed_part_comes_back_at_its_address(stack, part):
    """DSH and mitmproxy share a network namespace, which must outlive either."""
    service = stack.services[part]
    before, log = service.instance(), service.log()

    service.kill()
    assert service.instance() is None
    if part == "mitmproxy":  # Healing never starts a part of the rig, which would have lost its records.
        with pytest.raises(Broken, match="The rig's mitmproxy ended with status 137"):
            stack.heal()
        service.start()
    stack.heal()

    assert service.instance() not in (before, None)
    assert service.log().startswith(log)
    assert stack.plugin.invitation("remote-pair", "--read", "all", "--execute", "all")["relay"]


def test_a_paused_container_is_frozen_until_it_is_healed(stack):
    relay = stack.services["relay"]
    before = relay.instance()
    relay.pause()
    assert relay.state()["Paused"]
    stack.heal()
    assert (relay.state()["Paused"], relay.instance()) == (False, before)
    assert "listening on" in relay.log()


@pytest.mark.parametrize("part", ["plugin", "dsh"])
def test_dsh_and_the_plugin_are_paused_apart(stack, part):
    def stopped():
        return stack.services["dsh"].run(["sh", "-c", PROCESS_STATES]).split().count("T")

    stack.services[part].pause()
    assert until("a stopped process", stopped) == 1
    if part == "plugin":
        assert stack.probe.answers()
    stack.heal()
    assert stopped() == 0


def test_no_default_of_the_engine_rotates_or_drops_a_log(docker, stack):
    project = docker.containers.get(stack.services["relay"].id).labels["com.docker.compose.project"]
    for container in docker.containers.list(all=True, filters={"label": f"com.docker.compose.project={project}"}):
        assert container.attrs["HostConfig"]["LogConfig"] == {
            "Type": "json-file",
            "Config": {"max-size": "1000g", "max-file": "1", "compress": "false", "mode": "blocking"},
        }
