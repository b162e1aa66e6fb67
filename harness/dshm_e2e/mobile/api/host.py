"""The computer as the API's clients meet it: who may pair, with what rights, and how DSH treats the plugin's calls."""

import base64
import json
from contextlib import ExitStack
from pathlib import PurePosixPath
from typing import Any

from dshm_e2e.core import Broken, EventLog, FaultOwner, Injector, platforms, until
from dshm_e2e.mobile.api.calls import Endpoint
from dshm_e2e.mobile.api.client import Client
from dshm_e2e.mobile.chat import Chat, Chats
from dshm_e2e.mobile.dsh.probe import Probe
from dshm_e2e.mobile.faults.owner import write_file
from dshm_e2e.mobile.faults.processes import Down
from dshm_e2e.mobile.stack.hosts import PluginHost
from dshm_e2e.phone.device import Unsupported


class Host(FaultOwner, name="host"):
    """A scope is `all` or, after `list_workspaces_in_config`, workspace ids with commas between them."""

    def __init__(
        self,
        log: EventLog,
        faults: Injector,
        chats: Chats,
        probe: Probe,
        plugin: PluginHost,
        workspace_id: str,
        url: str,
    ) -> None:
        self.faults = faults
        self.workspace_id = workspace_id
        """Where chats are made unless another workspace is named."""
        self._log, self._chats, self._probe, self._plugin, self._url = log, chats, probe, plugin, url
        self._devices: list[Client] = []
        self._undo = ExitStack()

    def create_workspace(self, title: str = "Another") -> str:
        """Makes a workspace in DSH for this scenario, and gives its id."""
        workspace_id = self._probe.create_workspace(title)
        self._undo.callback(self._probe.call, "deleteWorkspace", id=workspace_id)
        return workspace_id

    def list_workspaces_in_config(self) -> None:
        """Restarts the plugin with DSH's present workspaces in its configuration, in place of the whole registry."""
        self._plugin.profile.require("process")
        config = self._plugin.config()
        path = str(PurePosixPath(config["statePath"]).with_name("config.json"))
        self._undo.callback(write_file, self._probe, path, json.dumps(config).encode())
        del config["workspaceSource"]
        write_file(self._probe, path, json.dumps({**config, "workspaces": self._probe.call("workspaces")}).encode())
        self.faults.inject_briefly(Down, "plugin", kill=False)

    def blank_chat(self) -> Chat:
        """Made at the desktop, and never prompted."""
        return self.chat(self._probe.controller("create", workspaceId=self.workspace_id)["sessionId"])

    def chat(self, chat_id: str) -> Chat:
        """Takes a chat that a device made into the scenario's history."""
        return self._chats.adopt(chat_id)

    def journal(self, chat: Chat) -> list[dict[str, Any]]:
        """Gives the events of this chat's journal."""
        return self._probe.journal(chat.id)

    @property
    def desktop(self) -> Probe:
        """Acts on DSH past the plugin."""
        return self._probe

    def expect_desktop_cards(self, chat: Chat, count: int) -> None:
        """Waits until the desktop shows this many questions."""
        wanted = f"the desktop to show {count} questions"
        until(wanted, lambda: self._probe.question_cards(chat.id), lambda cards: len(cards) == count)

    def read_state(self, suffix: str) -> bytes:
        """The file whose path is the plugin's `statePath` with this suffix."""
        return base64.b64decode(self._probe.call("readFile", path=self._plugin.state_file(suffix)))

    def peak_memory_mib(self) -> float:
        """The most that the plugin's process has had resident."""
        self._plugin.profile.require("process")
        if obstacle := platforms.obstacle_outside_linux("reading a process's peak memory"):
            raise Unsupported(obstacle)
        if not (peaks := self._probe.call("childrenPeakKib")):
            raise Broken("DSH has no child process, so the plugin's memory cannot be measured")
        return float(sum(peaks) / 1024)

    def invite(self, *, read: str = "all", execute: str | None = "all", ttl_s: int = 300) -> dict[str, Any]:
        """Makes a direct invitation with these rights."""
        with self._log.step("The owner makes an invitation"):
            invitation = self._plugin.invitation("pair", *_rights(read, execute), "--ttl", str(ttl_s))
        self._log.secret(invitation["pairingToken"])
        return invitation

    def stranger(self, invitation: dict[str, Any]) -> Client:
        """A client that trusts the computer of this invitation, and has no token."""
        endpoint = Endpoint(self._url, invitation)
        self._undo.callback(endpoint.close)
        return Client(endpoint, self._log, self._plugin.profile)

    def adopt(self, client: Client, pairing: dict[str, Any]) -> Client:
        """Makes the client the device of this reply to a pairing."""
        client.id, client.token = pairing["deviceId"], pairing["deviceToken"]
        self._log.secret(client.token)
        self._devices.append(client)
        return client

    def pair(self, *, read: str = "all", execute: str | None = "all") -> Client:
        """A new device. The plugin allows ten pairings a minute from one address."""
        invitation = self.invite(read=read, execute=execute)
        client = self.stranger(invitation)
        reply = client.post("pairings", {"pairingToken": invitation["pairingToken"], "deviceName": "API client"})
        return self.adopt(client, reply.expect(201))

    def grant(self, client: Client, *, read: str, execute: str | None) -> None:
        """Changes this device's rights."""
        self._owner("grant", "--device", client.id, *_rights(read, execute))

    def revoke(self, client: Client) -> None:
        """Revokes this device."""
        self._owner("revoke", "--device", client.id)

    def calls(self, method: str) -> int:
        """How often the plugin has called this controller method since DSH started."""
        return self._probe.counts()[method]

    def close(self) -> None:
        with self._undo:
            for device in self._devices:
                # A device over its rate cannot revoke itself.
                if device.delete("device").status not in (204, 401):
                    self.revoke(device)

    def _owner(self, verb: str, *arguments: str) -> None:
        with self._log.step(f"The owner runs the plugin's {verb} {' '.join(arguments)}"):
            self._plugin.command(verb, *arguments)


def _rights(read: str, execute: str | None) -> list[str]:
    return ["--read", read, *(["--execute", execute] if execute else [])]
