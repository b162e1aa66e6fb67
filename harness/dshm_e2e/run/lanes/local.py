"""The local lane: every service is a process of this machine."""

import hashlib
import os
import shlex
import shutil
import sys
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from functools import partial
from importlib.metadata import version
from pathlib import Path

from dshm_e2e.core import certificates, platforms, toolchain
from dshm_e2e.core.control import Control
from dshm_e2e.core.processes import Child, Sandbox, durable_writes, shifted_clock
from dshm_e2e.core.processes.managed import ManagedProcess
from dshm_e2e.core.processes.ports import listening
from dshm_e2e.mobile.dsh.launch import LocalDsh
from dshm_e2e.mobile.profile import plugin_setup
from dshm_e2e.mobile.stack import writes
from dshm_e2e.mobile.stack.disks import ComputerDisks
from dshm_e2e.mobile.stack.hosts import PluginHost, RelayHost, RelayInstallation
from dshm_e2e.mobile.stack.stack import Addresses, Stack, StandInAddresses
from dshm_e2e.net.links import Link, Links
from dshm_e2e.net.recorder.client import Recorder
from dshm_e2e.run import patching
from dshm_e2e.run.coverage import probes
from dshm_e2e.run.field_bugs import catalog
from dshm_e2e.run.lanes import deployment, log_follower, real_phone
from dshm_e2e.run.lanes.plugin_process import PluginInDsh, PluginProcess
from dshm_e2e.run.options import Options
from dshm_e2e.run.patching import SourceTree

DISTRIBUTION = "dsh-mobile-rig"
COMMANDS = Path(sys.executable).parent
PORTS = ("relay", "plugin", "mitmproxy", "recorder", "toxiproxy", "relay link", "direct link", "connector link")


def described(command: list[str]) -> str:
    """With the digest of its program, and of each file among its arguments, such as an interpreter's script."""
    program, *arguments = command
    files = [file for file in map(Path, [shutil.which(program) or program, *arguments]) if file.is_file()]
    digests = (f"{file.name} sha256:{hashlib.sha256(file.read_bytes()).hexdigest()}" for file in files)
    return f"{shlex.join(command)} ({', '.join(digests)})"


class LocalLane:
    def __init__(self, options: Options) -> None:
        self._options = options

    def obstacles(self) -> list[str]:
        found = platforms.obstacles_to_services()
        for part, words in self._options.other_commands().items():
            if not shutil.which(words[0]):
                found.append(f"The {part}'s command names {words[0]}, which is not a program. Give its full path.")
        if self._options.relay_image or self._options.plugin_image:
            found.append("--relay-image and --plugin-image need containers. Add --lane compose.")
        return found

    def prepare(self) -> None:
        toolchain.toxiproxy()
        if platforms.is_linux():
            shifted_clock.library()
            durable_writes.library()

    def started(self, sandbox: Sandbox) -> nullcontext[Stack]:
        """The sandbox ends everything."""
        return nullcontext(LocalServices(self._options, sandbox).start())

    def own_phone(self) -> None:
        return None

    def builds(self) -> dict[str, str]:
        ours = {part.title(): f"dshm-{part} {version(DISTRIBUTION)}" for part in ("plugin", "relay")}
        return ours | {part.title(): described(words) for part, words in self._options.other_commands().items()}


class LocalTerminal:
    """Runs the product's commands from one tree of its source."""

    def __init__(self, tree: SourceTree, under_test: SourceTree, env: Mapping[str, str], inside: Sequence[str]) -> None:
        self._inside = inside
        self._tree, self._tree_under_test = tree, under_test
        self._env = {**env, **toolchain.on_path(COMMANDS)}

    def use_build(self, field_bug: str | None) -> None:
        self._tree = patching.tree([catalog.find(field_bug).patch]) if field_bug else self._tree_under_test

    @property
    def env(self) -> dict[str, str]:
        return {**self._env, **self._tree.python_env}

    def __call__(self, command: Sequence[str]) -> str:
        return toolchain.run([*self._inside, *command], env=self.env)


class LocalServices:
    def __init__(
        self, options: Options, sandbox: Sandbox, earlier: SourceTree | None = None, *, own_disks: bool = False
    ) -> None:
        """With `earlier`, the plugin and the relay run that source until they are upgraded."""
        self._options = options
        self._earlier = earlier
        self._sandbox = sandbox
        self._ports = {name: sandbox.port() for name in PORTS}
        self._more_hosts = [options.host] if options.host else []
        self._profile = options.profile_file().profile
        variables = plugin_setup.dsh_variables(self._profile.plugin.values, sandbox.subdirectory("plugin"))
        self._computer_clock = shifted_clock.ShiftedClock.create(sandbox.subdirectory("computer-clock"))
        self._writes = {"plugin": writes.of("plugin", sandbox), "relay": writes.of("relay", sandbox)}
        self._dsh = LocalDsh(sandbox, self._writes["plugin"].env(variables | self._computer_clock.env))
        self._disks = ComputerDisks(sandbox, self._dsh) if own_disks else None
        self._addresses = Addresses(
            model=self._dsh.model_url,
            probe=self._dsh.probe_url,
            recorder=f"http://{self._at('recorder')}",
            toxiproxy=f"http://{self._at('toxiproxy')}",
            plugin=f"https://{self._at('plugin')}",
            relay=f"wss://{self._at('relay')}",
            phone_to_relay=f"wss://{real_phone.dialled_host(options)}:{self._ports['relay link']}",
            phone_to_plugin=f"https://{real_phone.dialled_host(options)}:{self._ports['direct link']}",
        )
        self._links = Links(self._addresses.toxiproxy)
        self._helpers: dict[str, Child] = {}

    def start(self) -> Stack:
        toxiproxy = self._toxiproxy()
        relay, relay_host = self._relay()
        directory = self._sandbox.subdirectory("plugin")
        identity = deployment.write_plugin_config(
            directory,
            self._profile.plugin.values,
            route=relay_host.provision(),
            relay_url=f"wss://{self._at('connector link')}",
            public_url=self._addresses.phone_to_plugin,
            port=self._ports["plugin"],
            recorder_port=self._ports["mitmproxy"],
            more_hosts=self._more_hosts,
            state_directory=self._disks.state_directory if self._disks else None,
        )
        mitmproxy = self._mitmproxy(identity)
        for child in (toxiproxy, relay, mitmproxy):
            child.launch()
        # The plugin keeps files in the owner's home too, which is DSH's and not that of whoever runs the scenarios.
        homes = {"DSH_HOME": str(self._dsh.home), "HOME": str(self._dsh.home.with_name("home"))}
        terminal = self._terminal(homes | self._computer_clock.env, self._disks.inside if self._disks else ())
        use_build = None if "plugin" in self._options.other_commands() else terminal.use_build
        plugin_host = PluginHost(
            identity.certificate, self._profile.plugin, directory, terminal, use_build, self._disks
        )
        plugin_host.add_to_dsh()
        toxiproxy.start()
        self._create_links()
        self._dsh.process.launch()
        self._dsh.model_process.launch()
        services: dict[str, ManagedProcess] = {
            "toxiproxy": toxiproxy,
            "relay": relay,
            "mitmproxy": mitmproxy,
            "model": self._dsh.model_process,
            "dsh": self._dsh.process,
            "plugin": self._plugin(directory),
        }
        for service in services.values():
            service.start()
        hosts = plugin_host, relay_host
        return Stack(
            self._profile, self._addresses, services, *hosts, self._start_stand_in, self._writes, self._helpers
        )

    def _terminal(self, env: Mapping[str, str], inside: Sequence[str] = ()) -> LocalTerminal:
        under_test = probes.tree_to_run(self._options)
        return LocalTerminal(self._earlier or under_test, under_test, env, inside)

    def _at(self, name: str) -> str:
        return f"127.0.0.1:{self._ports[name]}"

    def _create_links(self) -> None:
        host = self._options.host or "127.0.0.1"
        self._links.create(
            {
                "relay": Link(f"{host}:{self._ports['relay link']}", self._at("relay")),
                "direct": Link(f"{host}:{self._ports['direct link']}", self._at("mitmproxy")),
                "connector": Link(self._at("connector link"), self._at("relay")),
            }
        )

    def _start_stand_in(self, name: str, module: str) -> StandInAddresses:
        port, control_port, link_port = (self._sandbox.port() for _ in range(3))
        addresses = StandInAddresses(f"http://127.0.0.1:{control_port}", f"https://127.0.0.1:{link_port}")
        identity = certificates.Identity.named(self._sandbox.subdirectory("relay"), "relay")
        command = _server_command(module, port, control_port, identity)
        self._start_helper(name, command, Control(f"{name} stand-in", addresses.controls).answers)
        self._links.create({name: Link(f"127.0.0.1:{link_port}", f"127.0.0.1:{port}")})
        return addresses

    def _start_helper(self, name: str, command: Sequence[str], ready: Callable[[], bool]) -> None:
        (helper := self._sandbox.child(name, command, ready)).start()
        self._helpers[name] = helper

    def _toxiproxy(self) -> Child:
        command = [str(toolchain.toxiproxy()), "-host", "127.0.0.1", "-port", str(self._ports["toxiproxy"])]
        return self._sandbox.child("toxiproxy", command, self._links.answers, {**os.environ, "LOG_LEVEL": "trace"})

    def _relay(self) -> tuple[Child, RelayHost]:
        directory, port = self._sandbox.subdirectory("relay"), self._ports["relay"]
        issue = partial(deployment.relay_identity, more_hosts=self._more_hosts)
        identity = issue(directory)
        command = [
            *self._profile.relay.command,
            "serve",
            "--state",
            str(directory / "state.sqlite"),
            "--port",
            str(port),
        ]
        command += ["--cert", str(identity.certificate), "--key", str(identity.key)]
        terminal = self._terminal(shifted_clock.ShiftedClock.create(self._sandbox.subdirectory("relay-clock")).env)
        watched = self._writes["relay"].env
        process = self._sandbox.child("relay", command, partial(listening, port), watched(os.environ | terminal.env))

        def upgrade() -> None:
            terminal.use_build(None)
            process.env = watched(os.environ | terminal.env)

        installation = RelayInstallation(process, issue)
        host = RelayHost(self._profile.relay, directory, terminal, installation, upgrade if self._earlier else None)
        host.command("init")
        return process, host

    def _plugin(self, directory: Path) -> ManagedProcess:
        dsh, ready = self._dsh.process, partial(listening, self._ports["plugin"])
        log = self._follow(directory / self._profile.plugin.log) if self._profile.has("plugin.log") else str
        if not self._profile.has("plugin.process"):
            return PluginInDsh(dsh, ready, log)
        return PluginProcess(dsh, dsh.directory, toolchain.run, toolchain.run, ready, log)

    def _follow(self, log: Path) -> Callable[[], str]:
        port = self._sandbox.port()
        command = [sys.executable, "-m", log_follower.__name__, str(log), "127.0.0.1", str(port)]
        self._start_helper("log follower", command, partial(listening, port))
        return partial(log_follower.read, port)

    def _mitmproxy(self, identity: certificates.Identity) -> Child:
        command = _server_command("dshm_e2e.net.recorder", self._ports["mitmproxy"], self._ports["recorder"], identity)
        command.append(f"--upstream-port={self._ports['plugin']}")
        env = {**os.environ, **platforms.RETURN_LARGE_BLOCKS, "TMPDIR": str(self._sandbox.subdirectory("mitmproxy"))}
        return self._sandbox.child("mitmproxy", command, Recorder(self._addresses.recorder).answers, env)


def _server_command(module: str, port: int, control_port: int, identity: certificates.Identity) -> list[str]:
    tls = (f"--cert={identity.certificate}", f"--key={identity.key}")
    return [sys.executable, "-m", module, f"--port={port}", f"--control-port={control_port}", *tls]
