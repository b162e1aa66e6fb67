"""The local lane: every service is a process of this machine."""

import hashlib
import json
import os
import shlex
import shutil
import sys
import uuid
from functools import cached_property, partial
from importlib.metadata import version
from pathlib import Path
from typing import Any

from dshm_e2e.core import certificates, toolchain
from dshm_e2e.core.control import Control
from dshm_e2e.core.processes import Child, Sandbox
from dshm_e2e.core.processes.ports import listening
from dshm_e2e.mobile.dsh.launch import LocalDsh
from dshm_e2e.net.links import Link, LinkName, Links
from dshm_e2e.net.recorder.client import Recorder
from dshm_e2e.run import patching
from dshm_e2e.run.lanes import deployment, real_phone
from dshm_e2e.run.lanes.bridged_plugin import BridgedPlugin
from dshm_e2e.run.lanes.lane import Addresses, BotApiAddresses, Lane
from dshm_e2e.run.options import Options

DISTRIBUTION = "dsh-mobile-rig"
COMMANDS = Path(sys.executable).parent
PORTS = ("relay", "plugin", "mitmproxy", "recorder", "toxiproxy", "relay link", "direct link", "connector link")


def described(command: list[str]) -> str:
    """With the digest of its program, and of each file among its arguments, such as an interpreter's script."""
    program, *arguments = command
    files = [file for file in map(Path, [shutil.which(program) or program, *arguments]) if file.is_file()]
    digests = (f"{file.name} sha256:{hashlib.sha256(file.read_bytes()).hexdigest()}" for file in files)
    return f"{shlex.join(command)} ({', '.join(digests)})"


class LocalLane(Lane):
    def __init__(self, options: Options, sandbox: Sandbox) -> None:
        super().__init__(options, sandbox)
        self._ports = {name: sandbox.port() for name in PORTS}
        self._more_hosts = [options.host] if options.host else []
        self._dsh = LocalDsh(sandbox)
        self._tree = self._plugin_tree = patching.tree(options.patch)
        self._config = sandbox.subdirectory("plugin") / "config.json"
        self.dsh_home = self._dsh.home
        self.addresses = Addresses(
            model=self._dsh.model_url,
            probe=self._dsh.probe_url,
            recorder=f"http://{self._at('recorder')}",
            toxiproxy=f"http://{self._at('toxiproxy')}",
            plugin=f"https://{self._at('plugin')}",
            relay=f"wss://{self._at('relay')}",
            phone_to_relay=f"wss://{real_phone.dialled_host(options)}:{self._ports['relay link']}",
            phone_to_plugin=f"https://{real_phone.dialled_host(options)}:{self._ports['direct link']}",
        )

    @classmethod
    def obstacles(cls, options: Options) -> list[str]:
        found = []
        if sys.platform != "linux":
            found.append("The harness runs on Linux only. Use a Linux machine or virtual machine.")
        if (words := options.relay_words()) and not shutil.which(words[0]):
            found.append(f"--relay-command names {words[0]}, which is not a program. Give its full path.")
        if options.relay_image or options.plugin_image:
            found.append("--relay-image and --plugin-image need containers. Add --lane compose.")
        return found

    @classmethod
    def prepare(cls, options: Options) -> None:
        certificates.authority()
        toolchain.toxiproxy()

    def start(self) -> None:
        toxiproxy = self._toxiproxy()
        relay, route = self._relay()
        identity = deployment.write_plugin_config(
            self._config.parent,
            route=route,
            relay_url=f"wss://{self._at('connector link')}",
            public_url=self.addresses.phone_to_plugin,
            port=self._ports["plugin"],
            recorder_port=self._ports["mitmproxy"],
            more_hosts=self._more_hosts,
        )
        self.plugin_certificate = identity.certificate
        mitmproxy = self._mitmproxy(identity)
        for child in (toxiproxy, relay, mitmproxy):
            child.launch()
        self.plugin_command("install")
        toxiproxy.start()
        Links(self.addresses.toxiproxy).create(self._links())
        self._dsh.start()
        self.services = {
            "toxiproxy": toxiproxy,
            "relay": relay,
            "mitmproxy": mitmproxy,
            "model": self._dsh.model_process,
            "dsh": self._dsh.process,
            "plugin": BridgedPlugin(self._dsh.process, self._ports["plugin"], self._config.with_name("plugin.log")),
        }
        for service in self.services.values():
            service.start()

    def start_bot_api(self) -> BotApiAddresses:
        return self._bot_api

    def close(self) -> None:
        """The sandbox holds everything."""

    def plugin_command(self, verb: str, *arguments: str) -> str:
        command: list[str | Path] = [COMMANDS / "dshm-plugin", verb, "--config", self._config, *arguments]
        # The plugin keeps files in the owner's home too, which is DSH's and not that of whoever runs the scenarios.
        homes = {"DSH_HOME": str(self.dsh_home), "HOME": str(self.dsh_home.with_name("home"))}
        return toolchain.run(command, env={**homes, **self._plugin_tree.python_env})

    def run_python(self, script: Path, *arguments: str) -> str:
        return toolchain.run([sys.executable, "-I", script, *arguments])

    def install_plugin(self, tree: patching.Tree) -> None:
        self._plugin_tree = tree
        self.plugin_command("install")

    def invitation(self, verb: str, *arguments: str) -> dict[str, Any]:
        file = self.sandbox.subdirectory("plugin/invitations") / f"{uuid.uuid4()}.json"
        self.plugin_command(verb, *arguments, "--output", str(file))
        return dict(json.loads(file.read_bytes()))

    def plugin_config(self) -> dict[str, Any]:
        return dict(json.loads(self._config.read_bytes()))

    def relay_command(self, verb: str, *arguments: str) -> None:
        toolchain.run(self._relay_words(verb, *arguments), env=self._tree.python_env)

    def provision_route(self) -> dict[str, str]:
        file = self.sandbox.subdirectory("relay") / f"{uuid.uuid4()}.json"
        self.relay_command("provision", "--output", str(file))
        return dict(json.loads(file.read_bytes()))

    def builds(self) -> dict[str, str]:
        ours = version(DISTRIBUTION)
        relay = described(self.options.relay_words()) if self.options.relay_command else f"dshm-relay {ours}"
        return {"Plugin": f"dshm-plugin {ours}", "Relay": relay}

    def _at(self, name: str) -> str:
        return f"127.0.0.1:{self._ports[name]}"

    def _for_phone(self, name: str) -> str:
        return f"{self.options.host or '127.0.0.1'}:{self._ports[name]}"

    def _links(self) -> dict[LinkName, Link]:
        return {
            "relay": Link(self._for_phone("relay link"), self._at("relay")),
            "direct": Link(self._for_phone("direct link"), self._at("mitmproxy")),
            "connector": Link(self._at("connector link"), self._at("relay")),
        }

    @cached_property
    def _bot_api(self) -> BotApiAddresses:
        port, control_port, link_port = (self.sandbox.port() for _ in range(3))
        addresses = BotApiAddresses(f"http://127.0.0.1:{control_port}", f"https://127.0.0.1:{link_port}")
        identity = certificates.Identity.named(self.sandbox.subdirectory("relay"), "relay")
        command = [
            *(
                sys.executable,
                "-m",
                "dshm_e2e.mobile.telegram.server",
                f"--port={port}",
                f"--control-port={control_port}",
            ),
            *(f"--cert={identity.certificate}", f"--key={identity.key}"),
        ]
        self.sandbox.child("telegram", command, Control("Bot API stand-in", addresses.controls).answers).start()
        Links(self.addresses.toxiproxy).create({"telegram": Link(f"127.0.0.1:{link_port}", f"127.0.0.1:{port}")})
        return addresses

    def _toxiproxy(self) -> Child:
        command = [str(toolchain.toxiproxy()), "-host", "127.0.0.1", "-port", str(self._ports["toxiproxy"])]
        return self.sandbox.child("toxiproxy", command, Links(self.addresses.toxiproxy).answers)

    def _relay(self) -> tuple[Child, dict[str, str]]:
        """The relay, and the route provisioned on it."""
        self.relay_command("init")
        identity = deployment.relay_identity(self.sandbox.subdirectory("relay"), self._more_hosts)
        port = self._ports["relay"]
        serve = ["--port", str(port), "--cert", str(identity.certificate), "--key", str(identity.key)]
        env = {**os.environ, **self._tree.python_env}
        relay = self.sandbox.child("relay", self._relay_words("serve", *serve), partial(listening, port), env)
        return relay, self.provision_route()

    def _relay_words(self, verb: str, *arguments: str) -> list[str]:
        # The relay runs in a directory of its own, so the paths in its command must not depend on ours.
        words = [os.path.abspath(word) if Path(word).is_file() else word for word in self.options.relay_words()]  # noqa: PTH100
        state = self.sandbox.subdirectory("relay") / "state.sqlite"
        return [*(words or [str(COMMANDS / "dshm-relay")]), verb, "--state", str(state), *arguments]

    def _mitmproxy(self, identity: certificates.Identity) -> Child:
        command = [
            *(sys.executable, "-m", "dshm_e2e.net.recorder", f"--cert={identity.certificate}", f"--key={identity.key}"),
            f"--port={self._ports['mitmproxy']}",
            f"--control-port={self._ports['recorder']}",
            f"--plugin-port={self._ports['plugin']}",
        ]
        env = {**os.environ, "TMPDIR": str(self.sandbox.subdirectory("mitmproxy"))}
        return self.sandbox.child("mitmproxy", command, Recorder(self.addresses.recorder).answers, env)
