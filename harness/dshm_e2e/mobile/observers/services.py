"""The processes and logs of the stack's services."""

from collections.abc import Iterator, Mapping

from dshm_e2e.core import Event, Given, History, LogRead, Observer
from dshm_e2e.core.processes.managed import ManagedProcess
from dshm_e2e.mobile.stack.processes import ProcessWatch


class ServiceObserver(Observer):
    services: Given[Mapping[str, ManagedProcess]]
    processes: Given[ProcessWatch]

    order, slow = 50, True

    def __post_init__(self) -> None:
        self._offsets = {name: len(service.log()) for name, service in self.services.items()}

    def events(self, seen: History) -> Iterator[Event]:
        self.processes.look()
        yield from self.processes.events
        for name, service in self.services.items():
            yield LogRead(seen.taken, name, service.log()[self._offsets[name] :])
