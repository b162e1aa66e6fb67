"""The owner's computer and the relay: chats, invitations, and the faults of their processes."""

import json
import secrets
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any, Literal

from dshm_e2e.core.errors import Broken
from dshm_e2e.core.waiting import until
from dshm_e2e.mobile import backup_script
from dshm_e2e.mobile.chat import Chat
from dshm_e2e.mobile.history.events import State
from dshm_e2e.mobile.rig import Rig

type Route = Literal["relay", "direct"]
type Part = Literal["relay", "plugin", "dsh"]
type Extent = Literal["database", "ledger", "directory"]

INVITATION_TTL_S = 300


class Computer:
    def __init__(self, rig: Rig) -> None:
        self._rig = rig
        self._stack = rig.stack
        self._probe = rig.stack.probe
        self._was_restored = False

    def create_chat(self, title: str = "Chat", workspace_id: str | None = None) -> Chat:
        """Its title is made unique. It has one finished turn, since a blank chat is hidden from the phone."""
        title = f"{title} {secrets.token_hex(3)}"
        workspace_id = workspace_id or self._rig.stack.workspace_id
        with self._rig.notes.step(f"The desktop starts the chat “{title}”"):
            chat = Chat(self._rig, self._probe.create_chat(workspace_id, title), title)
            self._rig.chat_ids.append(chat.id)
            self._probe.prompt(chat.id, "Hello")
            until(
                "the first turn to end",
                lambda: any(event["type"] == "turn/end" for event in self._probe.journal(chat.id)),
                error=Broken,
            )
            self._probe.call("idle", sessionId=chat.id)
        return chat

    def invite(self, route: Route, *, ttl_s: int = INVITATION_TTL_S) -> dict[str, Any]:
        """An invitation with every right, as the phone must be given it."""
        with self._rig.notes.step(f"The owner makes an invitation ({route})"):
            verb = "remote-pair" if route == "relay" else "pair"
            invitation = self._stack.plugin.invitation(verb, "--read", "all", "--execute", "all", "--ttl", str(ttl_s))
        self._rig.notes.secret(invitation["pairingToken"])
        if route == "relay":
            self._rig.notes.secret(invitation["relay"]["accessToken"])
            # The plugin names the connector's link, and the phone has its own.
            invitation["relay"]["url"] = self._stack.addresses.phone_to_relay
        return invitation

    def expired_invitation(self) -> dict[str, Any]:
        """A direct one, whose second of life has passed."""
        invitation = self.invite("direct", ttl_s=1)
        expiry = time.time() + 1
        until("the invitation to expire", lambda: time.time() > expiry, error=Broken)
        return invitation

    def command(self, verb: str, *arguments: str) -> Any:
        """Runs the owner's CLI and returns the JSON that it printed."""
        with self._rig.notes.step(f"The owner runs dshm-plugin {verb}"):
            return json.loads(self._stack.plugin.command(verb, *arguments))

    @contextmanager
    def down(self, part: Part, *, kill: bool = True) -> Iterator[None]:
        """Ends a part and starts it again afterwards. The plugin is back sooner, since DSH restarts it unasked."""
        service = self._stack.services[part]
        self._rig.note_unasked_exits()
        with self._rig.notes.fault(f"{'SIGKILL' if kill else 'SIGTERM'} to the {part}"):
            before = service.instance()
            (service.kill if kill else service.stop)()
            if before is None or service.instance() == before:
                raise Broken(f"The fault missed: the {part} was {before or 'down'} and is {service.instance()}")
        self._rig.note_ended(part)
        try:
            yield
        finally:
            with self._rig.notes.cure(f"The {part} starts again"):
                service.start()
                self._stack.services["plugin"].start()
                self._rig.note_instances()

    def restart(self, part: Part, *, kill: bool = True) -> None:
        with self.down(part, kill=kill):
            pass

    @contextmanager
    def with_old_plugin(self, field_bug: str) -> Iterator[None]:
        """The block runs with a plugin that has this bug. Then the owner upgrades it, and keeps its database."""
        try:
            self._install(f"a plugin with the bug {field_bug}", field_bug)
            yield
        finally:
            self._install("the plugin under test", None)

    def _install(self, which: str, field_bug: str | None) -> None:
        with self._rig.notes.step(f"The owner installs {which}"), self.down("dsh", kill=False):
            self._stack.plugin.install(field_bug)

    @contextmanager
    def slow_to(self, call: str) -> Iterator[Callable[[], None]]:
        """Holds the plugin's calls of one method of DSH. Yields a function that waits until one is held."""

        def wait_until_held() -> None:
            until(f"the plugin to call {call}", lambda: self._probe.struck(call), error=Broken)

        with self._rig.notes.fault(f"DSH holds calls of {call}"):
            self._probe.hold(call)
        yield wait_until_held
        wait_until_held()
        with self._rig.notes.cure(f"DSH goes on with {call}"):
            self._probe.heal(call)

    @contextmanager
    def recovery_hold(self) -> Iterator[None]:
        self.command("recovery-hold", "--reason", "The database was restored")
        try:
            yield
        finally:
            self.command("recovery-release", "--new-epoch")

    def back_up(self) -> str:
        """Copies the plugin's directory. Returns the backup's name, for `restore`."""
        with self._rig.notes.step("The owner makes a backup"):
            return self._run_backup_script("back-up").strip()

    def restore(self, backup: str, extent: Extent = "database") -> None:
        """Puts back the database, the `ledger` file with it, or the whole `directory`, while DSH is down."""
        stopped = self.down("dsh", kill=False) if self._stack.services["dsh"].instance() else nullcontext()
        with stopped, self._rig.notes.fault(f"The owner restores a backup ({extent})"):
            self._was_restored = True
            self._run_backup_script("restore", backup, extent)

    def _run_backup_script(self, verb: str, *arguments: str) -> str:
        state_path = self._stack.plugin.config()["statePath"]
        return self._stack.plugin.run_python(Path(backup_script.__file__), verb, state_path, *arguments)

    def revoke_phone(self) -> None:
        """The first device that paired."""
        with self._rig.notes.fault("The owner revokes the phone"):
            self._rig.notes.enter(State.REFUSED)
            self._stack.plugin.command("revoke", "--device", self._rig.pairings()[0].reply["deviceId"])

    def close(self) -> None:
        """Leaves no running turn, visible chat, paired device or hold from a restore for the next scenario."""
        for chat_id in self._rig.chat_ids:
            self._probe.retire(chat_id)
        paired = {pairing.reply["deviceId"] for pairing in self._rig.pairings()}
        if self._was_restored:
            paired &= {each["deviceId"] for each in json.loads(self._stack.plugin.command("devices"))["items"]}
            if json.loads(self._stack.plugin.command("recovery-status"))["hold"]:
                self._stack.plugin.command("recovery-release", "--new-epoch")
        for device_id in paired:
            self._stack.plugin.command("revoke", "--device", device_id)
