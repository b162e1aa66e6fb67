"""Serve an embedded phone, as a node of a Selenium Grid."""

import argparse
import ipaddress

from dshm_e2e import options
from dshm_e2e.errors import Broken
from dshm_e2e.grid import servers, status
from dshm_e2e.lanes import handset
from dshm_e2e.processes import Sandbox
from dshm_e2e.waiting import until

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
    chosen = parser.parse_args(arguments)
    on_lan = not ipaddress.ip_address(chosen.host).is_loopback
    if on_lan and not chosen.hub:
        parser.error("--host is the address of a node. Add --hub URL")
    if chosen.hub and status.live_nodes(chosen.hub) is None:
        raise Broken(f"The server at {chosen.hub} is no Selenium Grid. `dshm-e2e hub` starts one.")
    handset.prepare_embedded()
    with Sandbox() as sandbox:
        port = chosen.port or sandbox.port()
        phone_port = sandbox.port() if chosen.hub else port
        servers.require_free("127.0.0.1", phone_port)
        phone = handset.embedded_process(sandbox, phone_port, "--node", *(["--lan"] if on_lan else []))
        phone.start()
        phone_url = f"http://127.0.0.1:{phone_port}"
        if not chosen.hub:
            print(f"The phone is at {phone_url}", flush=True)
            servers.watch(phone)
        node = servers.node(sandbox, chosen.host, port, servers.Hub(chosen.hub), phone_url)
        node.start()
        node_url = f"http://{chosen.host}:{port}"
        _await_joining(chosen.hub, node_url)
        print(f"The phone at {node_url} has joined {chosen.hub}", flush=True)
        servers.watch(phone, node)


def _await_joining(hub_url: str, node_url: str) -> None:
    def failure(_: str) -> Broken:
        low, high = servers.Hub(hub_url).bus_ports
        cure = f"It must reach the hub's ports {low} and {high}, and the hub must reach it at --host"
        return Broken(f"The node {node_url} did not join in {JOIN_DEADLINE_S} s. {cure}.")

    until("the node", lambda: node_url in (status.live_nodes(hub_url) or ()), within_s=JOIN_DEADLINE_S, error=failure)
