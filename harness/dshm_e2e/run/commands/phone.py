"""Serve an embedded phone, as a node of a Selenium Grid.

It serves until it is interrupted. Give `dshm-e2e run --appium` the hub's URL. With no hub, it serves only Appium's
protocol.
"""

import ipaddress
from pathlib import Path
from typing import Annotated

from typer import BadParameter, Option

from dshm_e2e.core import Broken, until
from dshm_e2e.core.processes import Child, Sandbox
from dshm_e2e.phone.apk import build
from dshm_e2e.phone.embedded import launch
from dshm_e2e.phone.grid import servers, status
from dshm_e2e.phone.grid.proxies import GridProxies
from dshm_e2e.run import option_values
from dshm_e2e.run.options import option

JOIN_DEADLINE_S = 60


def main(
    hub: Annotated[str | None, option("URL", "Join this hub.", option_values.server_url)] = None,
    host: Annotated[str, option("ADDRESS", "This machine, to the hub.", option_values.private_address)] = "127.0.0.1",
    port: Annotated[int | None, option("PORT", "Where to listen (default: a free one).", option_values.port)] = None,
    appium: Annotated[str | None, option("URL", "Lend this server's phone instead.", option_values.server_url)] = None,
    apk: Annotated[
        list[Path] | None, option("FILE", "Start with this APK in place of DSH Mobile.", option_values.absolute)
    ] = None,
    empty: Annotated[bool, Option("--empty", help="Start with no app.")] = False,
) -> int:
    on_lan = not ipaddress.ip_address(host).is_loopback
    if on_lan and not hub:
        raise BadParameter("--host is the address of a node. Add --hub URL")
    if appium and not hub:
        raise BadParameter("--appium names the phone behind a node. Add --hub URL")
    if hub and status.live_nodes(hub) is None:
        raise Broken(f"The server at {hub} is no Selenium Grid. `dshm-e2e hub` starts one.")
    if apk and (appium or empty):
        raise BadParameter("--apk is what the embedded phone starts with. Leave out --appium and --empty")
    if missing := [file for file in apk or [] if not file.is_file()]:
        raise BadParameter(f"--apk names {missing[0]}, which is not a file")
    # A run installs its own APK on a phone that it borrows.
    apks = apk or ([] if hub or empty else [build.apk()])
    # One that was started with no hub lets its callers name this computer's files.
    if appium and status.read(appium).get(status.EMBEDDED):
        raise BadParameter("--appium names an embedded phone. Leave it out, and the node starts one of its own")
    if not appium:
        launch.prepare(apks)
    with Sandbox() as sandbox, GridProxies() as proxies:
        port = port or sandbox.port()
        phone_port = sandbox.port() if hub else port
        phone_url = appium or f"http://127.0.0.1:{phone_port}"
        children = [] if appium else [_start_embedded(sandbox, phone_port, apks, on_lan, bool(hub))]
        if hub:
            children.append(servers.start_node(sandbox, proxies, host, port, hub, phone_url))
            node_url = f"http://{host}:{port}"
            _await_joining(hub, node_url)
            print(f"The phone at {node_url} has joined {hub}", flush=True)
        else:
            print(f"The phone is at {phone_url}", flush=True)
        servers.watch(*children)


def _start_embedded(sandbox: Sandbox, port: int, apks: list[Path], on_lan: bool, has_hub: bool) -> Child:
    servers.require_free("127.0.0.1", port)
    options = ["--node", *(["--lan"] if on_lan else []), *([] if has_hub else ["--no-hub"])]
    phone = launch.PhoneProcess(sandbox, *options, apks=apks, port=port).child
    phone.start()
    return phone


def _await_joining(hub_url: str, node_url: str) -> None:
    def failure(_: str) -> Broken:
        cure = "The hub must reach it at --host"
        if not status.wants_password(hub_url):
            low, high = servers.bus_ports(hub_url)
            cure += f" from the address in --hub, and it must reach the hub's ports {low} and {high}"
        return Broken(f"The node {node_url} did not join in {JOIN_DEADLINE_S} s. {cure}.")

    until("the node", lambda: node_url in (status.live_nodes(hub_url) or ()), within_s=JOIN_DEADLINE_S, error=failure)
