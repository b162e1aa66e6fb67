"""Selenium's own server, as a hub or as the node in front of one phone."""

import json
import os
import signal
import socket
import sys
import time
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NoReturn
from urllib.parse import urlsplit

from dshm_e2e.core import Broken, cache, toolchain
from dshm_e2e.core.processes import Child, Sandbox
from dshm_e2e.core.processes.child import LOG_TAIL_LINES
from dshm_e2e.core.processes.ports import listening
from dshm_e2e.phone.apk import jvm, maven
from dshm_e2e.phone.grid import status
from dshm_e2e.phone.grid.proxies import LOOPBACK, GridProxies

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


def bus_ports(hub_url: str) -> tuple[int, int]:
    """Where nodes announce themselves to a hub with no proxy: the two ports below its own, as is Selenium's default."""
    port = urlsplit(hub_url).port or HUB_PORT
    return port - 2, port - 1


def start_hub(sandbox: Sandbox, proxies: GridProxies, host: str, port: int) -> Child:
    checks = ["--healthcheck-interval", str(HEALTH_CHECK_S), "--purge-nodes-interval", str(HEARTBEAT_S)]
    if host == LOOPBACK:
        bus = bus_ports(f"http://{host}:{port}")
        require_free(host, port, *bus)
        return _start(sandbox, "hub", port, [*_bus_options(LOOPBACK, bus), *checks])
    require_free(host, port)
    inner_port, proxy_port, bus = sandbox.port(), sandbox.port(), (sandbox.port(), sandbox.port())
    proxies.add_password(proxy_port)
    proxy = [f"-Dhttp.proxyHost={LOOPBACK}", f"-Dhttp.proxyPort={proxy_port}", "-Dhttp.nonProxyHosts="]
    hub = _start(sandbox, "hub", inner_port, [*_bus_options(LOOPBACK, bus), *checks], proxy)
    proxies.require_password(host, port, inner_port, bus)
    return hub


def start_node(sandbox: Sandbox, proxies: GridProxies, host: str, port: int, hub_url: str, phone_url: str) -> Child:
    require_free(host, port)
    hub_host, bus = str(urlsplit(hub_url).hostname), bus_ports(hub_url)
    if has_password := status.wants_password(hub_url):
        bus = (sandbox.port(), sandbox.port())
        proxies.forward_bus(hub_url, bus)
    inner_port = port if host == LOOPBACK else sandbox.port()
    if host != LOOPBACK and has_password:
        proxies.require_password(host, port, inner_port)
    elif host != LOOPBACK:
        proxies.admit_only({*socket.gethostbyname_ex(hub_host)[2], host, LOOPBACK}, host, port, inner_port)
    options = [
        *_bus_options(LOOPBACK if has_password else hub_host, bus),
        *("--external-url", f"http://{host}:{port}"),
        *("--grid-url", hub_url, "--detect-drivers", "false", "--max-sessions", "1"),
        *("--heartbeat-period", str(HEARTBEAT_S)),
        *("--service-url", phone_url, "--service-status-endpoint", "/status", "--service-protocol-version", "HTTP/1.1"),
        *("--service-configuration", "max-sessions=1", f"stereotype={json.dumps(STEREOTYPE, separators=(',', ':'))}"),
    ]
    return _start(sandbox, "node", inner_port, options)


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


def _bus_options(host: str, ports: tuple[int, int]) -> list[str]:
    return ["--publish-events", f"tcp://{host}:{ports[0]}", "--subscribe-events", f"tcp://{host}:{ports[1]}"]


def _start(sandbox: Sandbox, role: str, port: int, options: list[str], properties: Sequence[str] = ()) -> Child:
    java = [str(jvm.program("java")), *FLAGS, *properties, "-cp", jvm.joined(jars()), "org.openqa.selenium.grid.Main"]
    listen = ["--host", LOOPBACK, "--port", str(port), "--tracing", "false"]
    env = {**os.environ, "SE_AVOID_STATS": "true", "SE_OFFLINE": "true"}
    server = sandbox.child(role, [*java, role, *listen, *options], partial(listening, port), env)
    server.start()
    return server
