"""What the owner does to the plugin's state. The owner's command fails unless it has had its effect."""

import base64
import json
from contextlib import nullcontext
from pathlib import Path
from typing import Literal

from dshm_e2e.core import EventLog, Fault, Given, Injector, Missed
from dshm_e2e.mobile.chaos_steps import ChaosStep, Effect
from dshm_e2e.mobile.dsh.probe import Probe
from dshm_e2e.mobile.events import State
from dshm_e2e.mobile.exchanges import Requests
from dshm_e2e.mobile.faults.processes import Down
from dshm_e2e.mobile.stack import backup_script
from dshm_e2e.mobile.stack.hosts import PluginHost


def run_backup_script(plugin: PluginHost, verb: str, *arguments: str) -> str:
    log = plugin.profile.require("sqlite").values.get("log", ".")
    return plugin.run_python(Path(backup_script.__file__), verb, plugin.config()["statePath"], log, *arguments)


def write_file(probe: Probe, path: str, data: bytes | None) -> None:
    probe.call("writeFile", path=path, data=None if data is None else base64.b64encode(data).decode())


class RecoveryHold(Fault):
    """Puts the plugin on hold, as after a restore. Afterwards the owner releases it."""

    plugin: Given[PluginHost]

    call, lasts = "computer.recovery_hold", "block"
    text = "The plugin is on a recovery hold"
    chaos = (ChaosStep("recovery-hold", 1, Effect.NEEDS_CALM | Effect.CUTS_OFF),)

    def strike(self) -> None:
        self.plugin.command("recovery-hold", "--reason", "The database was restored")

    def prove(self) -> None:
        if not json.loads(self.plugin.command("recovery-status"))["hold"]:
            raise Missed("the plugin is not on hold")

    def heal(self) -> None:
        self.plugin.command("recovery-release", "--new-epoch")


class Restore(Fault):
    """Stops DSH and puts back the `"database"` from `back_up()`, its `"ledger"` too, or the whole `"directory"`."""

    log: Given[EventLog]
    faults: Given[Injector]
    plugin: Given[PluginHost]
    backup: str
    extent: Literal["database", "ledger", "directory"] = "database"

    call = "computer.restore"
    text = "The owner restores a backup ({extent})"

    def strike(self) -> None:
        is_down = any(stretch.subject == "dsh" for stretch in self.log.holding(State.DOWN))
        with nullcontext() if is_down else self.faults.inject(Down, "dsh", kill=False):
            run_backup_script(self.plugin, "restore", self.backup, self.extent)


class RevokePhone(Fault):
    """Revokes the device that the phone last paired as."""

    log: Given[EventLog]
    requests: Given[Requests]
    plugin: Given[PluginHost]

    call = "computer.revoke_phone"
    text = "The owner revokes the phone"
    chaos = (ChaosStep("revoke-phone", 1, Effect.SURPRISES | Effect.NEEDS_CALM, mended_by=("wanderer.pair_again",)),)

    def strike(self) -> None:
        if not (devices := self.requests.paired_devices()):
            raise Missed("no phone has paired")
        self.log.enter(State.REVOKED)
        self.plugin.command("revoke", "--device", devices[-1])


class WriteState(Fault):
    """Overwrites the file whose path is the plugin's `statePath` with this suffix. `None` removes it."""

    probe: Given[Probe]
    plugin: Given[PluginHost]
    suffix: str
    data: bytes | None

    call = "host.write_state"

    def __str__(self) -> str:
        return f"The plugin's {self.suffix} is {'removed' if self.data is None else 'overwritten'}"

    def strike(self) -> None:
        write_file(self.probe, self.plugin.state_file(self.suffix), self.data)
