"""An app's connections to its own services, which end with its one process."""

from dataclasses import dataclass

from dshm_e2e.phone.embedded.system.app_process import AppProcess
from dshm_e2e.phone.embedded.system.intents import Intent


@dataclass(frozen=True)
class ConnectionRecord:
    number: int
    """The process's own, for one `ServiceConnection`, which may be bound to several services."""
    service: str
    intent: Intent
    creates: bool
    """Whether it keeps the service alive."""


class ServiceConnections:
    def __init__(self, app: AppProcess) -> None:
        self._app = app
        self._records: list[ConnectionRecord] = []

    def keep_alive(self, service: str) -> bool:
        return any(each.creates for each in self._to(service))

    def add(self, record: ConnectionRecord, token: int | None) -> None:
        """Without the token of a living service, it waits for one."""
        self._records.append(record)
        if token is not None:
            self._connect(record, token)

    def service_created(self, service: str, token: int) -> None:
        for record in self._to(service):
            self._connect(record, token)

    def remove(self, number: int, living: dict[str, int]) -> set[str]:
        """Takes the tokens of the living services, and returns those that it was bound to."""
        gone = [each for each in self._records if each.number == number]
        self._records = [each for each in self._records if each.number != number]
        for record in (each for each in gone if each.service in living):
            if all(other.intent.identity != record.intent.identity for other in self._to(record.service)):
                self._release(record, living[record.service])
        return {record.service for record in gone}

    def service_ending(self, service: str, token: int) -> None:
        """Those that could not keep it alive are dead for good."""
        for record in self._to(service):
            self._app.send("disconnect_service", service=service, connection=record.number)
            self._release(record, token)
            self._records.remove(record)

    def clear(self) -> None:
        self._records.clear()

    def _to(self, service: str) -> list[ConnectionRecord]:
        return [each for each in self._records if each.service == service]

    def _connect(self, record: ConnectionRecord, token: int) -> None:
        self._app.send(
            "connect_service", service=record.service, token=token, connection=record.number, intent=record.intent
        )

    def _release(self, record: ConnectionRecord, token: int) -> None:
        self._app.send("release_service", service=record.service, token=token, intent=record.intent)
