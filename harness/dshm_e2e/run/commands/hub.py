"""Serve a Selenium Grid hub for phones to join."""

import argparse

from dshm_e2e.core.processes import Sandbox
from dshm_e2e.phone.grid import password, servers
from dshm_e2e.phone.grid.proxies import GridProxies
from dshm_e2e.run import options


def main(arguments: list[str]) -> int:
    parser = argparse.ArgumentParser(
        "dshm-e2e hub",
        description="Serves Selenium's hub until it is interrupted. Anywhere but on 127.0.0.1 it asks for a password.",
        allow_abbrev=False,
    )
    add = parser.add_argument
    add("--host", type=options.private_address, default="127.0.0.1", help="where to listen (default: %(default)s)")
    add("--port", type=options.port, default=servers.HUB_PORT, help="on 127.0.0.1, also the two below (default: 4444)")
    add("--show-password", action="store_true", help="print this machine's password for a Grid, and serve nothing")
    chosen = parser.parse_args(arguments)
    if chosen.show_password:
        print(password.password())
    else:
        _serve(chosen.host, chosen.port)
    return 0


def _serve(host: str, port: int) -> None:
    with Sandbox() as sandbox, GridProxies() as proxies:
        hub = servers.start_hub(sandbox, proxies, host, port)
        print(f"The hub is at http://{host}:{port}", flush=True)
        servers.watch(hub)
