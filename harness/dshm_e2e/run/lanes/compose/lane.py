"""One Compose project behind the interface of a lane."""

import json
import secrets
import socket
import ssl
import uuid
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from dshm_e2e.core import certificates
from dshm_e2e.core.control import Control
from dshm_e2e.core.errors import Broken
from dshm_e2e.core.processes import Sandbox
from dshm_e2e.core.processes.child import start_failure
from dshm_e2e.mobile.dsh.probe import Probe
from dshm_e2e.net.links import Link, Links
from dshm_e2e.net.recorder.client import Recorder
from dshm_e2e.phone.device import Unsupported
from dshm_e2e.run import patching
from dshm_e2e.run.lanes import deployment, real_phone, stack_volume
from dshm_e2e.run.lanes.compose import engine, images, sweeper
from dshm_e2e.run.lanes.compose.containers import Container, DshContainer, PluginProcess
from dshm_e2e.run.lanes.lane import Addresses, BotApiAddresses, Lane, Service
from dshm_e2e.run.options import Options

PORTS = (
    "RELAY",
    "PLUGIN",
    "RECORDER",
    "PROBE",
    "MODEL",
    "TOXIPROXY",
    "RELAY_LINK",
    "DIRECT_LINK",
    "APPIUM",
    "TELEGRAM",
)
HANDSHAKE_TIMEOUT_S = 2.0


class ComposeLane(Lane):
    def __init__(self, options: Options, sandbox: Sandbox) -> None:
        super().__init__(options, sandbox)
        self.project = f"dshm-{secrets.token_hex(4)}"
        self._ports = {name: sandbox.port() for name in PORTS}
        self._sweeper = sweeper.Sweeper()
        self._computer = Container(self.project, "computer")
        self._relay = Container(self.project, "relay", partial(_shakes_hands, self._ports["RELAY"]))
        self.addresses = Addresses(
            model=f"http://{self._at('MODEL')}",
            probe=f"http://{self._at('PROBE')}",
            recorder=f"http://{self._at('RECORDER')}",
            toxiproxy=f"http://{self._at('TOXIPROXY')}",
            plugin=f"https://{self._at('PLUGIN')}",
            relay=f"wss://{self._at('RELAY')}",
            phone_to_relay=f"wss://{real_phone.dialled_host(options)}:{self._ports['RELAY_LINK']}",
            phone_to_plugin=f"https://{real_phone.dialled_host(options)}:{self._ports['DIRECT_LINK']}",
        )

    @classmethod
    def obstacles(cls, options: Options) -> list[str]:
        found = engine.obstacles() or [obstacle for image in cls._images(options) for obstacle in image.obstacles()]
        if options.relay_command:
            found.append("--relay-command is for the local lane. Give --relay-image.")
        return found

    @classmethod
    def prepare(cls, options: Options) -> None:
        certificates.authority()
        for image in cls._images(options):
            image.build()

    def start(self) -> None:
        self.prepare(self.options)
        sweeper.sweep(sweeper.is_abandoned)
        self._up()
        self.services = self._services()
        for service in self.services.values():
            service.start()
        self.plugin_certificate = self.sandbox.subdirectory("plugin") / "plugin.crt"
        self.plugin_certificate.write_text(self._computer.run("cat", f"{stack_volume.PLUGIN}/plugin.crt"))

    def start_bot_api(self) -> BotApiAddresses:
        return self._bot_api

    def close(self) -> None:
        self._sweeper.close()

    def plugin_command(self, verb: str, *arguments: str) -> str:
        homes = f"DSH_HOME={stack_volume.DSH}/dsh_home", f"HOME={stack_volume.DSH}/home"
        return self._computer.run("env", *homes, "dshm-plugin", verb, "--config", str(stack_volume.CONFIG), *arguments)

    def run_python(self, script: Path, *arguments: str) -> str:
        if not self._computer.run("sh", "-c", "command -v python3 || true"):
            raise Unsupported("it needs Python beside the plugin, which this image lacks")
        return self._computer.run("python3", "-c", script.read_text(), *arguments)

    def invitation(self, verb: str, *arguments: str) -> dict[str, Any]:
        file = f"{stack_volume.PLUGIN}/invitations/{uuid.uuid4()}.json"
        self.plugin_command(verb, *arguments, "--output", file)
        return dict(json.loads(self._computer.run("cat", file)))

    def plugin_config(self) -> dict[str, Any]:
        return dict(json.loads(self._computer.run("cat", str(stack_volume.CONFIG))))

    def relay_command(self, verb: str, *arguments: str) -> None:
        self._relay.run("dshm-relay", verb, "--state", f"{stack_volume.RELAY}/state.sqlite", *arguments)

    def provision_route(self) -> dict[str, str]:
        file = f"{stack_volume.RELAY}/{uuid.uuid4()}.json"
        self.relay_command("provision", "--output", file)
        return dict(json.loads(self._relay.run("cat", file)))

    def builds(self) -> dict[str, str]:
        return {f"{image.part.title()} image": image.described() for image in self._images(self.options)}

    @classmethod
    def _images(cls, options: Options) -> list[images.Image]:
        root = patching.tree(options.patch).root
        return [images.relay(options.relay_image, root), images.plugin(options.plugin_image, root), images.rig()]

    def _at(self, name: str) -> str:
        return f"127.0.0.1:{self._ports[name]}"

    def _variables(self) -> dict[str, str]:
        relay = deployment.relay_identity(self.sandbox.subdirectory("relay"), [stack_volume.LINKS_HOST])
        return {
            "COMPOSE_PROFILES": "",
            # The harness asks the services itself, and each health check costs a process.
            "DSHM_HEALTH_INTERVAL": "1h",
            "DSHM_OWNER": self._sweeper.owner,
            "DSHM_PUBLIC_URL": self.addresses.phone_to_plugin,
            "DSHM_AUTHORITY_PEM": certificates.authority().certificate.read_text(),
            "DSHM_RELAY_CERTIFICATE_PEM": relay.certificate.read_text(),
            "DSHM_RELAY_KEY_PEM": relay.key.read_text(),
            **{f"DSHM_{name}_PORT": str(port) for name, port in self._ports.items()},
            **{name: value for image in self._images(self.options) for name, value in image.variables().items()},
        }

    @cached_property
    def _bot_api(self) -> BotApiAddresses:
        port = stack_volume.TELEGRAM_LINK_PORT
        addresses = BotApiAddresses(f"http://{self._at('TELEGRAM')}", f"https://{stack_volume.LINKS_HOST}:{port}")
        self._up("--no-deps", "telegram")
        Container(self.project, "telegram", Control("Bot API stand-in", addresses.controls).answers).start()
        Links(self.addresses.toxiproxy).create({"telegram": Link(f"0.0.0.0:{port}", stack_volume.BOT_API)})
        return addresses

    def _up(self, *arguments: str) -> None:
        # Compose holds the lease too, or after a SIGKILL it would go on making containers behind the sweeper.
        command = ["--project-name", self.project, "up", "--detach", "--no-build", *arguments]
        try:
            engine.compose(command, self._variables(), holding=[self._sweeper.lease])
        except Broken as error:
            for name in ("route", "setup"):
                if f'service "{name}" didn\'t complete successfully' in str(error):
                    raise start_failure(f"{name} step", "it failed", Container(self.project, name).log()) from error
            raise

    def _services(self) -> dict[str, Service]:
        addresses = self.addresses
        dsh = DshContainer(self.project, "plugin", Probe(addresses.probe).answers)
        return {
            "toxiproxy": Container(self.project, "toxiproxy", Links(addresses.toxiproxy).answers),
            "relay": self._relay,
            "mitmproxy": Container(self.project, "mitmproxy", Recorder(addresses.recorder).answers),
            "model": Container(self.project, "model", Control("scripted model", addresses.model).answers),
            "dsh": dsh,
            "plugin": PluginProcess(dsh, self._computer, partial(_shakes_hands, self._ports["PLUGIN"])),
        }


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
