"""The services of one Compose project."""

import itertools
import json
import secrets
import shlex
import socket
import ssl
from collections.abc import Sequence
from functools import partial

from dshm_e2e.core import Broken, certificates
from dshm_e2e.core.control import Control
from dshm_e2e.core.processes import Sandbox
from dshm_e2e.core.processes.child import start_failure
from dshm_e2e.core.processes.managed import ManagedProcess
from dshm_e2e.mobile.dsh.probe import Probe
from dshm_e2e.mobile.stack.hosts import PluginHost, RelayHost
from dshm_e2e.mobile.stack.stack import Addresses, Stack, StandInAddresses
from dshm_e2e.net.links import Link, Links
from dshm_e2e.net.recorder.client import Recorder
from dshm_e2e.run.lanes import deployment, log_follower, real_phone, stack_volume
from dshm_e2e.run.lanes.compose import cleanup, emulator, engine, images
from dshm_e2e.run.lanes.compose.containers import Container
from dshm_e2e.run.lanes.plugin_process import PluginInDsh, PluginProcess
from dshm_e2e.run.options import Options

PORTS = ("RELAY", "PLUGIN", "LOG", "RECORDER", "PROBE", "MODEL", "TOXIPROXY", "RELAY_LINK", "DIRECT_LINK", "APPIUM")
HANDSHAKE_TIMEOUT_S = 2.0


class ComposeProject:
    def __init__(self, options: Options, sandbox: Sandbox, its_images: Sequence[images.DockerImage]) -> None:
        self.name = f"dshm-{secrets.token_hex(4)}"
        self._sandbox = sandbox
        self._profile = profile = options.profile_file().profile
        self._ports = {name: sandbox.port() for name in PORTS}
        self._stand_in_link_ports = itertools.count(stack_volume.FIRST_STAND_IN_LINK_PORT)
        host = real_phone.dialled_host(options)
        to_relay, to_plugin = (f"{host}:{self._ports[link]}" for link in ("RELAY_LINK", "DIRECT_LINK"))
        if has_emulator := options.lane == "emulator":
            to_relay, to_plugin = emulator.TO_RELAY, emulator.TO_PLUGIN
        self.addresses = Addresses(
            model=f"http://{self.at('MODEL')}",
            probe=f"http://{self.at('PROBE')}",
            recorder=f"http://{self.at('RECORDER')}",
            toxiproxy=f"http://{self.at('TOXIPROXY')}",
            plugin=f"https://{self.at('PLUGIN')}",
            relay=f"wss://{self.at('RELAY')}",
            phone_to_relay=f"wss://{to_relay}",
            phone_to_plugin=f"https://{to_plugin}",
        )
        relay = deployment.relay_identity(sandbox.subdirectory("relay"), [stack_volume.LINKS_HOST])
        self._cleaner = cleanup.StackCleaner()
        self.variables = {
            **(emulator.variables() if has_emulator else {"COMPOSE_PROFILES": ""}),
            # The harness asks the services itself, and each health check costs a process.
            "DSHM_HEALTH_INTERVAL": "1h",
            "DSHM_OWNER": self._cleaner.owner,
            "DSHM_PUBLIC_URL": self.addresses.phone_to_plugin,
            "DSHM_PLUGIN_PROFILE": json.dumps(profile.plugin.values),
            "DSHM_PLUGIN_LOG": profile.plugin.values.get("log", ""),
            "DSHM_RELAY_COMMAND": shlex.join(profile.relay.command),
            "DSHM_AUTHORITY_PEM": certificates.authority().certificate.read_text(),
            "DSHM_RELAY_CERTIFICATE_PEM": relay.certificate.read_text(),
            "DSHM_RELAY_KEY_PEM": relay.key.read_text(),
            **{f"DSHM_{name}_PORT": str(port) for name, port in self._ports.items()},
            **{name: value for image in its_images for name, value in image.variables().items()},
        }

    def at(self, name: str) -> str:
        return f"127.0.0.1:{self._ports[name]}"

    def start(self) -> Stack:
        self._up()
        addresses, profile = self.addresses, self._profile
        computer = Container(self.name, "computer")
        relay = Container(self.name, "relay", partial(_shakes_hands, self._ports["RELAY"]))
        dsh = Container(self.name, "plugin", Probe(addresses.probe).answers, stack_volume.DSH_PID_FILE)
        log = partial(log_follower.read, self._ports["LOG"]) if profile.has("plugin.log") else str
        plugin_answers = partial(_shakes_hands, self._ports["PLUGIN"])
        services: dict[str, ManagedProcess] = {
            "toxiproxy": Container(self.name, "toxiproxy", Links(addresses.toxiproxy).answers),
            "relay": relay,
            "mitmproxy": Container(self.name, "mitmproxy", Recorder(addresses.recorder).answers),
            "model": Container(self.name, "model", Control("scripted model", addresses.model).answers),
            "dsh": dsh,
            "plugin": PluginProcess(dsh, stack_volume.DSH, computer.run, dsh.run, plugin_answers, log)
            if profile.has("plugin.process")
            else PluginInDsh(dsh, plugin_answers, log),
        }
        for service in services.values():
            service.start()
        certificate = self._sandbox.subdirectory("plugin") / "plugin.crt"
        certificate.write_text(computer.run(["cat", f"{stack_volume.PLUGIN}/plugin.crt"]))
        homes = f"DSH_HOME={stack_volume.DSH}/dsh_home", f"HOME={stack_volume.DSH}/home"
        plugin_host = PluginHost(
            certificate, profile.plugin, stack_volume.PLUGIN, lambda words: computer.run(["env", *homes, *words])
        )
        relay_host = RelayHost(profile.relay, stack_volume.RELAY, relay.run)
        return Stack(profile, addresses, services, plugin_host, relay_host, self._start_stand_in)

    def close(self) -> None:
        self._cleaner.close()

    def _start_stand_in(self, name: str, _module: str) -> StandInAddresses:
        """Its service in docker-compose.yml names the module."""
        control_port, link_port = self._sandbox.port(), next(self._stand_in_link_ports)
        self.variables[f"DSHM_{name.upper()}_PORT"] = str(control_port)
        controls = f"http://127.0.0.1:{control_port}"
        self._up("--no-deps", name)
        Container(self.name, name, Control(f"{name} stand-in", controls).answers).start()
        link = Link(f"0.0.0.0:{link_port}", f"{name}:{stack_volume.STAND_IN_PORT}")
        Links(self.addresses.toxiproxy).create({name: link})
        return StandInAddresses(controls, f"https://{stack_volume.LINKS_HOST}:{link_port}")

    def _up(self, *arguments: str) -> None:
        # Compose holds the lease too, or after a SIGKILL it would go on making containers behind the cleaner.
        command = ["--project-name", self.name, "up", "--detach", "--no-build", *arguments]
        try:
            engine.compose(command, self.variables, holding=[self._cleaner.lease])
        except Broken as error:
            for name in ("route", "setup"):
                if f'service "{name}" didn\'t complete successfully' in str(error):
                    raise start_failure(f"{name} step", "it failed", Container(self.name, name).log()) from error
            raise


def _shakes_hands(port: int) -> bool:
    """Docker accepts on a published port whether or not anything listens behind it, so TCP alone shows nothing."""
    anyone = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    anyone.check_hostname = False
    anyone.verify_mode = ssl.CERT_NONE
    try:
        with socket.create_connection(("127.0.0.1", port), HANDSHAKE_TIMEOUT_S) as plain, anyone.wrap_socket(plain):
            return True
    except OSError:
        return False
