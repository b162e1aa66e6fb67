"""Fills the volume of a Compose stack with certificates and configuration. It is the `setup` service."""

import json
import os
import shlex
import shutil
import sys
from pathlib import Path

from dshm_e2e.core import certificates
from dshm_e2e.mobile.dsh import launch
from dshm_e2e.mobile.profile import plugin_setup
from dshm_e2e.run.lanes import deployment

LAYOUT_VERSION = "1"
# docker-compose.yml names the same paths and ports.
ROOT = Path("/stack")
RELAY = ROOT / "relay"
PLUGIN = ROOT / "plugin"
DSH = ROOT / "dsh"
CONFIG = PLUGIN / "config.json"
DSH_PID_FILE = "/tmp/dsh.pid"
LINKS_HOST = "links"
RELAY_LINK_PORT = 8443
CONNECTOR_LINK_PORT = 8444
FIRST_STAND_IN_LINK_PORT = 8445
DIRECT_LINK_PORT = 9443
PLUGIN_PORT = 9000
MITMPROXY_PORT = 9001
PROBE_PORT = 9003
MODEL_URL = "http://model:8080"
STAND_IN_PORT = 8443
LINKS = [
    {"name": "relay", "listen": f"0.0.0.0:{RELAY_LINK_PORT}", "upstream": "relay:8088"},
    {"name": "connector", "listen": f"0.0.0.0:{CONNECTOR_LINK_PORT}", "upstream": "relay:8088"},
    {"name": "direct", "listen": f"0.0.0.0:{DIRECT_LINK_PORT}", "upstream": f"computer:{MITMPROXY_PORT}"},
]


def fill() -> None:
    """A filled volume is left alone, so that pairings outlast `docker compose stop`."""
    version = ROOT / "version"
    if version.exists():
        if version.read_text() != LAYOUT_VERSION:
            sys.exit("This stack's volume is from another version. Remove it with `docker compose down --volumes`.")
        return
    PLUGIN.mkdir(mode=0o700, exist_ok=True)
    plugin = json.loads(os.environ["DSHM_PLUGIN_PROFILE"] or "null") or plugin_setup.ours()
    deployment.write_plugin_config(
        PLUGIN,
        plugin,
        route=json.loads((RELAY / "route.json").read_bytes()),
        relay_url=f"wss://{LINKS_HOST}:{CONNECTOR_LINK_PORT}",
        public_url=os.environ["DSHM_PUBLIC_URL"],
        port=PLUGIN_PORT,
        recorder_port=MITMPROXY_PORT,
        bind="0.0.0.0",
    )
    _write_relay_identity()
    _write_dsh_start(plugin)
    (ROOT / "toxiproxy.json").write_text(json.dumps(LINKS))
    version.write_text(LAYOUT_VERSION)


def _write_relay_identity() -> None:
    """The harness brings one that its debug app trusts. Without the harness, an authority is made for this volume."""
    if not os.environ["DSHM_AUTHORITY_PEM"]:
        deployment.relay_identity(RELAY, [LINKS_HOST])
        return
    identity = certificates.Identity.named(RELAY, "relay")
    identity.certificate.write_text(os.environ["DSHM_RELAY_CERTIFICATE_PEM"])
    identity.key.touch(0o600)
    identity.key.write_text(os.environ["DSHM_RELAY_KEY_PEM"])
    (PLUGIN / "authority.crt").write_text(os.environ["DSHM_AUTHORITY_PEM"])


def _write_dsh_start(plugin: plugin_setup.PluginKeys) -> None:
    """The script runs in the plugin's image, which has none of the harness."""
    DSH.mkdir(exist_ok=True)
    probe = Path(shutil.copy(launch.PROBE_MODULE, DSH))
    variables = plugin_setup.dsh_variables(plugin, PLUGIN)
    dsh = launch.prepare(DSH, MODEL_URL, PROBE_PORT, variables, "0.0.0.0", program="dsh", probe_module=probe)
    lines = [
        "set -e",
        f"cd {DSH}",
        f"echo $$ >{DSH_PID_FILE}",
        *(f"export {name}={shlex.quote(value)}" for name, value in dsh.env.items() if name != "PATH"),
        shlex.join(plugin_setup.install_command(plugin, PLUGIN)),
        f"exec {shlex.join(dsh.command)}",
    ]
    (DSH / "start.sh").write_text("\n".join([*lines, ""]))


if __name__ == "__main__":
    fill()
