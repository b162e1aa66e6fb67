"""What every lane offers to the rest of the harness."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from dshm_e2e.core.processes import Sandbox
from dshm_e2e.phone.device import Unsupported
from dshm_e2e.run import patching
from dshm_e2e.run.lanes import real_phone
from dshm_e2e.run.lanes.handset import Handset, launch_embedded, prepare_embedded
from dshm_e2e.run.options import Options


class Service(Protocol):
    """One running part. Each method returns once its effect is there, or raises `Broken`."""

    def instance(self) -> str | None:
        """Differs after every start; None while it is down."""

    def start(self) -> None:
        """Returns when it answers. Does nothing to one that is up."""

    def stop(self) -> None:
        """SIGTERM."""

    def kill(self) -> None:
        """SIGKILL."""

    def pause(self) -> None: ...

    def resume(self) -> None: ...

    def log(self) -> str:
        """Everything since the lane started."""


@dataclass(frozen=True)
class Addresses:
    """URLs that stay the same while services restart. The harness dials all but the last two."""

    model: str
    probe: str
    recorder: str
    toxiproxy: str
    plugin: str
    """Past toxiproxy and the recorder."""
    relay: str
    """Past toxiproxy."""
    phone_to_relay: str
    phone_to_plugin: str


@dataclass(frozen=True)
class BotApiAddresses:
    controls: str
    from_plugin: str
    """Through toxiproxy. Its certificate is the relay's."""


class Lane(ABC):
    """The services of one stack.

    `services` holds `relay`, `plugin`, `dsh`, `model`, `mitmproxy` and `toxiproxy`. DSH's bridge starts the plugin
    again whenever it ends, so the plugin's `start` only waits for that.
    """

    addresses: Addresses
    services: Mapping[str, Service]
    plugin_certificate: Path

    def __init__(self, options: Options, sandbox: Sandbox) -> None:
        self.options = options
        self.sandbox = sandbox

    @classmethod
    @abstractmethod
    def obstacles(cls, options: Options) -> list[str]:
        """Why the lane cannot run here with these options, each with its cure."""

    @classmethod
    @abstractmethod
    def prepare(cls, options: Options) -> None:
        """Fetches and builds what the services need. Each worker calls it before its first test, to show progress."""

    @classmethod
    def prepare_phone(cls, options: Options) -> None:
        """Like `prepare`, for the phone and the app."""
        if options.appium:
            real_phone.apk(options)
        else:
            prepare_embedded(patching.tree(options.patch).android)

    def launch_phone(self) -> Callable[[], Handset]:
        """May be called before `start`. The function that it returns is called after it, and waits for the phone."""
        if self.options.appium:
            dialled = (self.addresses.phone_to_relay, self.addresses.phone_to_plugin)
            return lambda: real_phone.connect_other(self.options, dialled)
        return launch_embedded(self.sandbox, patching.tree(self.options.patch).android)

    @abstractmethod
    def start(self) -> None:
        """Returns when every service answers and toxiproxy carries its links."""

    @abstractmethod
    def start_bot_api(self) -> BotApiAddresses:
        """Starts the Bot API stand-in and its link, unless they are up. A run without Telegram never pays for it."""

    @abstractmethod
    def close(self) -> None:
        """Removes what the sandbox does not. It is called after a failed start too."""

    @abstractmethod
    def plugin_command(self, verb: str, *arguments: str) -> str:
        """Runs the owner's CLI on the stack's configuration and returns its standard output."""

    @abstractmethod
    def run_python(self, script: Path, *arguments: str) -> str:
        """Runs a script where the plugin's files are, also while DSH is down, and returns its standard output."""

    def install_plugin(self, tree: patching.Tree) -> None:
        """Points DSH, which must be down, at the plugin of this source. Its configuration and database stay."""
        raise Unsupported("it replaces the plugin's code, which this lane's image fixes")

    @abstractmethod
    def invitation(self, verb: str, *arguments: str) -> dict[str, Any]:
        """Runs `pair` or `remote-pair` and returns the invitation that it wrote."""

    @abstractmethod
    def plugin_config(self) -> dict[str, Any]: ...

    @abstractmethod
    def relay_command(self, verb: str, *arguments: str) -> None:
        """Runs the relay's CLI on the running relay's state."""

    @abstractmethod
    def provision_route(self) -> dict[str, str]:
        """Adds a route to the running relay, and returns what `provision` wrote."""

    @abstractmethod
    def builds(self) -> dict[str, str]:
        """What is under test, for the report: a part's name, and its command or image with a version or digest."""
