"""Serve a Selenium Grid hub for phones to join."""

import argparse

from dshm_e2e import options
from dshm_e2e.grid import servers
from dshm_e2e.processes import Sandbox


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        "dshm-e2e hub",
        description="Serves Selenium's hub until it is interrupted. It asks nobody for a password.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--host", type=options.private_address, default="127.0.0.1", help="where to listen (default: %(default)s)")
    add("--port", type=options.port, default=servers.HUB_PORT, help="with the two below it (default: %(default)s)")
    chosen = parser.parse_args(arguments)
    with Sandbox() as sandbox:
        hub = servers.hub(sandbox, chosen.host, chosen.port)
        hub.start()
        print(f"The hub is at http://{chosen.host}:{chosen.port}", flush=True)
        servers.watch(hub)
