"""One worker's services, which last for its whole run."""

from contextlib import ExitStack
from functools import cached_property
from importlib.metadata import version
from typing import Self

from dshm_e2e.core import toolchain
from dshm_e2e.core.control import Control
from dshm_e2e.core.errors import Broken
from dshm_e2e.core.processes import Sandbox
from dshm_e2e.mobile.dsh.probe import Probe
from dshm_e2e.net.links import Links
from dshm_e2e.net.recorder.client import Recorder
from dshm_e2e.run import patching
from dshm_e2e.run.lanes import lane_named, real_phone
from dshm_e2e.run.lanes.handset import Handset
from dshm_e2e.run.lanes.lane import Lane
from dshm_e2e.run.options import Options

WORKSPACE_TITLE = "Scenarios"


def usable_lane(options: Options) -> type[Lane]:
    lane = lane_named(options.lane)
    if options.patch and any((options.apk, options.relay_command, options.relay_image, options.plugin_image)):
        raise Broken("--patch changes our own source, and cannot change another build. Leave out one of the two.")
    patching.tree(options.patch)
    if obstacles := [*lane.obstacles(options), *real_phone.obstacles(options)]:
        raise Broken("\n".join([f"The {options.lane} lane cannot run here.", *obstacles]))
    return lane


class Stack:
    def __init__(self, options: Options, *, with_phone: bool = False) -> None:
        """`with_phone` starts the phone beside the services. Otherwise it starts when it is first wanted."""
        self.used = False
        with ExitStack() as cleanup:
            self.lane = usable_lane(options)(options, cleanup.enter_context(Sandbox()))
            cleanup.callback(self.lane.close)
            self._await_handset = self.lane.launch_phone() if with_phone else None
            self.lane.start()
            self._cleanup = cleanup.pop_all()
        addresses = self.lane.addresses
        self.probe = Probe(addresses.probe)
        self.model = Control("scripted model", addresses.model)
        self.recorder = Recorder(addresses.recorder)
        self.links = Links(addresses.toxiproxy)

    @cached_property
    def workspace_id(self) -> str:
        return self.probe.create_workspace(WORKSPACE_TITLE)

    def handset(self) -> Handset:
        self._await_handset = self._await_handset or self.lane.launch_phone()
        return self._await_handset()

    def renew(self) -> None:
        """Gives the next scenario a fresh relay and plugin, whose rate limits nothing has used yet."""
        if self.used:
            self.lane.services["relay"].stop()
            self.lane.services["plugin"].stop()
            self.heal()
            self.recorder.forget()
        self.used = True

    def heal(self) -> None:
        for service in self.lane.services.values():
            service.resume()
            service.start()
        self.links.heal()
        self.recorder.heal()
        self.probe.heal()

    def facts(self) -> dict[str, str]:
        """What ran, for the report."""
        return {
            **self.lane.builds(),
            **patching.described(self.lane.options.patch),
            "DSH": self.probe.version(),
            "toxiproxy": toolchain.TOXIPROXY.rpartition("@v")[2],
            "mitmproxy": version("mitmproxy"),
        }

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()
