"""Serve an embedded phone, as a node of a Selenium Grid."""

import argparse
import ipaddress

from dshm_e2e.core.errors import Broken
from dshm_e2e.core.processes import Child, Sandbox
from dshm_e2e.core.waiting import until
from dshm_e2e.phone.grid import servers, status
from dshm_e2e.phone.grid.proxies import GridProxies
from dshm_e2e.run import options
from dshm_e2e.run.lanes import embedded_phone

JOIN_DEADLINE_S = 60


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        "dshm-e2e phone",
        description="Serves one embedded phone until it is interrupted. Give `dshm-e2e run --appium` the hub's URL.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--hub", type=options.server_url, metavar="URL", help="join this hub (default: serve only Appium's protocol)")
    add("--host", type=options.private_address, default="127.0.0.1", help="this machine, as the hub reaches it")
    add("--port", type=options.port, help="where to listen (default: a free one)")
    add("--appium", type=options.server_url, metavar="URL", help="lend this server's phone, and no embedded one")
    chosen = parser.parse_args(arguments)
    on_lan = not ipaddress.ip_address(chosen.host).is_loopback
    if on_lan and not chosen.hub:
        parser.error("--host is the address of a node. Add --hub URL")
    if chosen.appium and not chosen.hub:
        parser.error("--appium names the phone behind a node. Add --hub URL")
    if chosen.hub and status.live_nodes(chosen.hub) is None:
        raise Broken(f"The server at {chosen.hub} is no Selenium Grid. `dshm-e2e hub` starts one.")
    if chosen.appium:
        status.read(chosen.appium)
    else:
        embedded_phone.prepare()
    with Sandbox() as sandbox, GridProxies() as proxies:
        port = chosen.port or sandbox.port()
        phone_port = sandbox.port() if chosen.hub else port
        phone_url = chosen.appium or f"http://127.0.0.1:{phone_port}"
        children = [] if chosen.appium else [_start_embedded(sandbox, phone_port, on_lan)]
        if chosen.hub:
            children.append(servers.start_node(sandbox, proxies, chosen.host, port, chosen.hub, phone_url))
            node_url = f"http://{chosen.host}:{port}"
            _await_joining(chosen.hub, node_url)
            print(f"The phone at {node_url} has joined {chosen.hub}", flush=True)
        else:
            print(f"The phone is at {phone_url}", flush=True)
        servers.watch(*children)


def _start_embedded(sandbox: Sandbox, port: int, on_lan: bool) -> Child:
    servers.require_free("127.0.0.1", port)
    phone = embedded_phone.process(sandbox, port, "--node", *(["--lan"] if on_lan else []))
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
