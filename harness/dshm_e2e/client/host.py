"""The computer as the API's clients meet it: who may pair, with what rights, and how DSH treats the plugin's calls."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from dshm_e2e.client.calls import Endpoint
from dshm_e2e.client.device import Client
from dshm_e2e.errors import Broken
from dshm_e2e.scenario.computer import Computer
from dshm_e2e.scenario.rig import Rig
from dshm_e2e.waiting import until


class Host:
    """A scope is `all`, or workspace ids with commas between them."""

    def __init__(self, rig: Rig, computer: Computer) -> None:
        self._rig = rig
        self._computer = computer
        self._probe = rig.stack.probe
        self._endpoints: list[Endpoint] = []
        self._devices: list[Client] = []

    def invite(self, *, read: str = "all", execute: str | None = "all", ttl_s: int = 300) -> dict[str, Any]:
        with self._rig.notes.step("The owner makes an invitation"):
            invitation = self._rig.stack.lane.invitation("pair", *_rights(read, execute), "--ttl", str(ttl_s))
        self._rig.notes.secret(invitation["pairingToken"])
        return invitation

    def stranger(self, invitation: dict[str, Any]) -> Client:
        """A client that trusts the computer of this invitation, and has no token."""
        self._endpoints.append(Endpoint(self._rig.stack.lane.addresses.plugin, invitation))
        return Client(self._endpoints[-1], self._rig.notes)

    def adopt(self, client: Client, pairing: dict[str, Any]) -> Client:
        """Makes the client the device of this reply to a pairing."""
        client.id, client.token = pairing["deviceId"], pairing["deviceToken"]
        self._rig.notes.secret(client.token)
        self._devices.append(client)
        return client

    def pair(self, *, read: str = "all", execute: str | None = "all") -> Client:
        """A new device. The plugin allows ten pairings a minute from one address."""
        invitation = self.invite(read=read, execute=execute)
        client = self.stranger(invitation)
        reply = client.post("pairings", {"pairingToken": invitation["pairingToken"], "deviceName": "API client"})
        return self.adopt(client, reply.expect(201))

    def grant(self, client: Client, *, read: str, execute: str | None) -> None:
        self._owner("grant", "--device", client.id, *_rights(read, execute))

    def revoke(self, client: Client) -> None:
        self._owner("revoke", "--device", client.id)

    @contextmanager
    def holding(self, method: str) -> Iterator[Callable[[int], object]]:
        """DSH leaves calls of this controller method unanswered. Yields a wait for so many to be held."""

        def wait_for(count: int) -> int:
            wanted = f"DSH to hold {count} calls of {method}"
            return until(wanted, lambda: self._probe.struck(method), lambda struck: struck >= count, error=Broken)

        with self._rig.notes.fault(f"DSH holds every {method}"):
            self._probe.hold(method)
        yield wait_for
        wait_for(1)
        self._probe.heal(method)

    @contextmanager
    def failing(self, method: str, code: str) -> Iterator[None]:
        with self._rig.notes.fault(f"DSH fails every {method} with {code}"):
            self._probe.fail(method, code)
        yield
        if not self._probe.struck(method):
            raise Broken(f"The fault missed: the plugin never called {method}")
        self._probe.heal(method)

    def calls(self, method: str) -> int:
        """How often the plugin has called this controller method since DSH started."""
        return self._probe.counts()[method]

    def close(self) -> None:
        self._rig.stack.heal()
        for device in self._devices:
            # A device over its rate cannot revoke itself.
            if device.delete("device").status not in (204, 401):
                self.revoke(device)
        for endpoint in self._endpoints:
            endpoint.close()

    def _owner(self, verb: str, *arguments: str) -> None:
        with self._rig.notes.step(f"The owner runs dshm-plugin {verb} {' '.join(arguments)}"):
            self._rig.stack.lane.plugin_command(verb, *arguments)


def _rights(read: str, execute: str | None) -> list[str]:
    return ["--read", read, *(["--execute", execute] if execute else [])]
