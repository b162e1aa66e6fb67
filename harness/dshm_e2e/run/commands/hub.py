"""Serve a Selenium Grid hub for phones to join.

It serves until it is interrupted. Anywhere but on 127.0.0.1 it asks for a password.
"""

from typing import Annotated

from typer import Option

from dshm_e2e.core.processes import Sandbox
from dshm_e2e.phone.grid import password, servers
from dshm_e2e.phone.grid.proxies import GridProxies
from dshm_e2e.run import option_values
from dshm_e2e.run.options import option


def main(
    host: Annotated[str, option("ADDRESS", "Where to listen.", option_values.private_address)] = "127.0.0.1",
    port: Annotated[int, option("PORT", "On 127.0.0.1, also the two below.", option_values.port)] = servers.HUB_PORT,
    show: Annotated[bool, Option("--show-password", help="Print this machine's password, and serve nothing.")] = False,
) -> int:
    if show:
        print(password.password())
    else:
        with Sandbox() as sandbox, GridProxies() as proxies:
            hub = servers.start_hub(sandbox, proxies, host, port)
            print(f"The hub is at http://{host}:{port}", flush=True)
            servers.watch(hub)
    return 0
