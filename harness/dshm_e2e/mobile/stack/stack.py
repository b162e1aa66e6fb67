"""One worker's services, which last for its whole run. A lane starts them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache, cached_property

from dshm_e2e.core.control import Control
from dshm_e2e.core.processes.child import require_running
from dshm_e2e.core.processes.durable_writes import DurableWrites
from dshm_e2e.core.processes.managed import ManagedProcess
from dshm_e2e.mobile.dsh.probe import Probe
from dshm_e2e.mobile.profile.schema import Profile
from dshm_e2e.mobile.stack import relay_presence
from dshm_e2e.mobile.stack.hosts import PluginHost, RelayHost
from dshm_e2e.mobile.stack.processes import PARTS
from dshm_e2e.net.links import Links
from dshm_e2e.net.recorder.client import Recorder

WORKSPACE_TITLE = "Scenarios"
# DSH keeps every chat that it has opened in memory, archived or not.
SCENARIOS_FOR_ONE_DSH = 20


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
class StandInAddresses:
    controls: str
    from_plugin: str
    """Through toxiproxy. Its certificate is the relay's."""


class Stack:
    """`services` holds `toxiproxy`, `relay`, `mitmproxy`, `model`, `dsh` and `plugin`, in the order of their start."""

    def __init__(
        self,
        profile: Profile,
        addresses: Addresses,
        services: Mapping[str, ManagedProcess],
        plugin: PluginHost,
        relay: RelayHost,
        start_stand_in: Callable[[str, str], StandInAddresses],
        writes: Mapping[str, DurableWrites] | None = None,
        helpers: Mapping[str, ManagedProcess] | None = None,
    ) -> None:
        """`helpers` are the rig's other processes. A stand-in joins them when it starts."""
        self._helpers = {} if helpers is None else helpers
        self.profile = profile
        self.addresses = addresses
        self.services = services
        self.plugin = plugin
        self.relay = relay
        self.writes = writes or {}
        """Those of the `plugin` and the `relay`, where they can be seen."""
        self.probe = Probe(addresses.probe)
        self.model = Control("scripted model", addresses.model)
        self.recorder = Recorder(addresses.recorder)
        self.links = Links(addresses.toxiproxy)
        self.used = False
        self._renewals = 0
        self._start_stand_in = cache(start_stand_in)

    @cached_property
    def workspace_id(self) -> str:
        return self.probe.create_workspace(WORKSPACE_TITLE)

    def start_stand_in(self, name: str, module: str) -> StandInAddresses:
        """Starts, once, a server that plays an outside service, behind a link of that name.

        It is `python -m MODULE --port --control-port --cert --key`, or the Compose service of that name.
        """
        return self._start_stand_in(name, module)

    @property
    def rig_parts(self) -> dict[str, ManagedProcess]:
        return {name: part for name, part in {**self.services, **self._helpers}.items() if name not in PARTS}

    def renew(self) -> None:
        """Gives the next scenario a fresh relay and plugin, whose rate limits nothing has used yet."""
        if self.used:
            self._renewals += 1
            # It takes longer to start than the relay, so it goes first. A new DSH starts a new plugin.
            slowest = self.services["plugin" if self._renewals % SCENARIOS_FOR_ONE_DSH else "dsh"]
            slowest.stop()
            slowest.launch()
            self.services["relay"].stop()
            self.heal()
            self.recorder.forget()
        self.used = True

    def heal(self) -> None:
        # Started again, a part of the rig would have lost its links, records or scripts.
        require_running(self.rig_parts)
        for service in self.services.values():
            service.resume()
            service.start()
        self.links.heal()
        self.recorder.heal()
        self.probe.heal()

    def wait_until_relayed(self) -> None:
        """Returns when the plugin's connector is on the relay, or raises `Failed` once it is later than it may be."""
        if self.profile.plugin.trusts_relay:
            relay_presence.wait_until_online(self.addresses.relay, self.plugin.config()["relay"]["routeId"])
