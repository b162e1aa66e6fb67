"""Selenium's own server, as a hub or as the node in front of one phone."""

import json
import os
import signal
import socket
import sys
import time
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NoReturn
from urllib.parse import urlsplit

from dshm_e2e import cache, toolchain
from dshm_e2e.android import jvm, maven
from dshm_e2e.errors import Broken
from dshm_e2e.processes import Child, Sandbox
from dshm_e2e.processes.child import LOG_TAIL_LINES

POM = Path(__file__).with_name("pom.xml")
COPY_JARS = "org.apache.maven.plugins:maven-dependency-plugin:3.8.1:copy-dependencies"
STEREOTYPE = {"platformName": "Android", "appium:automationName": "UiAutomator2"}
HUB_PORT = 4444
# The least that Selenium allows. Until the hub has looked, it goes on offering a node that is gone.
HEALTH_CHECK_S = 10
HEARTBEAT_S = 5
# A small heap, which grows if it must: the JVM's default is a share of the machine's memory, for every node.
FLAGS = ("-Xms32m", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData", *jvm.QUIET)
WATCH_PAUSE_S = 0.5


@dataclass(frozen=True)
class Hub:
    url: str

    @property
    def bus_ports(self) -> tuple[int, int]:
        """Where nodes announce themselves: the two ports below the hub's, as with Selenium's defaults."""
        port = urlsplit(self.url).port or HUB_PORT
        return port - 2, port - 1

    def bus_options(self) -> list[str]:
        publish, subscribe = (f"tcp://{urlsplit(self.url).hostname}:{port}" for port in self.bus_ports)
        return ["--publish-events", publish, "--subscribe-events", subscribe]


def hub(sandbox: Sandbox, host: str, port: int) -> Child:
    address = Hub(f"http://{host}:{port}")
    require_free(host, port, *address.bus_ports)
    checks = ["--healthcheck-interval", str(HEALTH_CHECK_S), "--purge-nodes-interval", str(HEARTBEAT_S)]
    return _server(sandbox, "hub", host, port, [*address.bus_options(), *checks])


def node(sandbox: Sandbox, host: str, port: int, joins: Hub, phone_url: str) -> Child:
    require_free(host, port)
    options = [
        *joins.bus_options(),
        *("--grid-url", joins.url, "--detect-drivers", "false", "--max-sessions", "1"),
        *("--heartbeat-period", str(HEARTBEAT_S)),
        *("--service-url", phone_url, "--service-status-endpoint", "/status", "--service-protocol-version", "HTTP/1.1"),
        *("--service-configuration", "max-sessions=1", f"stereotype={json.dumps(STEREOTYPE, separators=(',', ':'))}"),
    ]
    return _server(sandbox, "node", host, port, options)


def require_free(host: str, *ports: int) -> None:
    """Or another program's answer would be taken for ours."""
    for port in ports:
        try:
            socket.create_server((host, port)).close()
        except OSError as error:
            reason = os.strerror(error.errno or 0).lower()
            raise Broken(f"Cannot listen on {host}:{port}: {reason}. Check --host and --port.") from None


def watch(*children: Child) -> NoReturn:
    """Until a signal, or until one of them ends."""
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    while not (ended := [child for child in children if not child.pid]):
        time.sleep(WATCH_PAUSE_S)
    tail = "\n".join(ended[0].log().splitlines()[-LOG_TAIL_LINES:])
    raise Broken(f"The {ended[0].name} has ended. The end of its log:\n{tail}")


def jars() -> list[Path]:
    def build(target: Path) -> None:
        toolchain.run(maven.command(POM.parent, target, "--quiet", COPY_JARS), env=maven.environment())

    return sorted(cache.entry("selenium", [POM], build).glob("dependency/*.jar"))


def _server(sandbox: Sandbox, role: str, host: str, port: int, options: list[str]) -> Child:
    java = [str(jvm.program("java")), *FLAGS, "-cp", jvm.joined(jars()), "org.openqa.selenium.grid.Main"]
    listen = ["--host", host, "--port", str(port), "--tracing", "false"]
    env = {**os.environ, "SE_AVOID_STATS": "true", "SE_OFFLINE": "true"}
    return sandbox.child(role, [*java, role, *listen, *options], partial(_listening, host, port), env)


def _listening(host: str, port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((host, port)) == 0
