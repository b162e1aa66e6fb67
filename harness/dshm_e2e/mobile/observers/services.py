"""The processes and logs of the stack's services."""

from collections.abc import Iterator, Mapping

from dshm_e2e.core import Event, Given, History, LogRead, Observer
from dshm_e2e.core.processes.managed import ManagedProcess
from dshm_e2e.mobile.events import Unobserved
from dshm_e2e.mobile.profile.schema import Profile
from dshm_e2e.mobile.stack.processes import ProcessWatch


class ServiceObserver(Observer):
    services: Given[Mapping[str, ManagedProcess]]
    processes: Given[ProcessWatch]
    profile: Given[Profile]

    order, slow = 50, True

    def __post_init__(self) -> None:
        self._offsets = {name: len(service.log()) for name, service in self.services.items()}

    def events(self, seen: History) -> Iterator[Event]:
        self.processes.look()
        yield from self.processes.events
        for name, service in self.services.items():
            if (log := service.log()) or name != "plugin":
                yield LogRead(seen.taken, name, log[self._offsets[name] :])
            elif self.profile.has("plugin.log"):
                yield Unobserved(seen.taken, "plugin log", f"the plugin has never written {self.profile.plugin.log}")
            else:
                yield Unobserved(seen.taken, "plugin log", "the profile lacks plugin.log")
