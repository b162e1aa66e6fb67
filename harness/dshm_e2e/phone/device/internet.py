"""What goes wrong beyond a radio that is on: lost packets, names that do not resolve, and Wi-Fi that leads nowhere."""

import json
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress

from dshm_e2e.core import Broken, until
from dshm_e2e.phone.device import preparation
from dshm_e2e.phone.device.radios import Radios
from dshm_e2e.phone.device.session import Session, ShellFailed

HOSTS = "/system/etc/hosts"
OUR_HOSTS = "/data/local/tmp/dshm_e2e_hosts"
# Holds the commands that undo what is in place, so that the next run can clean up after one that died.
UNDO_SETTING = "dshm_e2e_undo"
# Nothing listens there, and no probe leaves the phone.
DEAD_PROBE = "127.0.0.1:9/generate_204"
ESTABLISHED = "01"
LOOPBACKS = ("0100007F", "00000000000000000000000001000000")

type RootCommand = Sequence[str | int]


def outward_ports(table: str, uid: int) -> list[int]:
    """The own ports of this user's open connections that leave the phone, from `/proc/net/tcp` and `tcp6`."""
    rows = (row for row in map(str.split, table.splitlines()) if row[3:4] == [ESTABLISHED] and row[7] == str(uid))
    return [int(row[1].partition(":")[2], 16) for row in rows if not row[2].partition(":")[0].endswith(LOOPBACKS)]


class Internet:
    """All of it needs root."""

    def __init__(self, session: Session, radios: Radios, package: str) -> None:
        self._session, self._radios, self._package = session, radios, package
        self._undo: list[RootCommand] = []
        self._names: dict[str, str] = {}
        self._are_names_withheld = False

    def uid(self) -> int:
        listed = self._session.shell("pm", "list", "packages", "-U", self._package)
        if found := re.search(rf"^package:{re.escape(self._package)} uid:(\d+)", listed, re.MULTILINE):
            return int(found[1])
        raise Broken(f"{self._package} is not installed")

    def ports(self) -> list[int]:
        """Those of the app's open connections."""
        return outward_ports(self._session.root_shell("cat", "/proc/net/tcp", "/proc/net/tcp6"), self.uid())

    @contextmanager
    def dropping(self, ports: Sequence[int] = (), *, new_on_wifi: bool = False) -> Iterator[None]:
        """Neither end is told. Only the app's packets go, so adb over the same network lives on."""
        self._radios.need_effect()
        ways = (("INPUT", "--dport"), ("OUTPUT", "--sport"))
        rules: list[RootCommand] = [(chain, "-p", "tcp", side, port) for port in ports for chain, side in ways]
        if new_on_wifi:
            rules.insert(0, ("OUTPUT", "-o", "wlan0", "-m", "owner", "--uid-owner", self.uid()))
        add, delete = ([("iptables", "-w", verb, *rule, "-j", "DROP") for rule in rules] for verb in ("-I", "-D"))
        with self._changing(add, delete):
            yield

    @contextmanager
    def avoiding_wifi(self) -> Iterator[None]:
        """Android keeps its Wi-Fi connected, and makes cellular the default."""
        with self._changing([("cmd", "wifi", "set-connected-score", 0)], [("cmd", "wifi", "reset-connected-score")]):
            self._radios.wait_for("cellular")
            yield
        self._radios.wait_for("wifi")

    @contextmanager
    def on_unvalidated_wifi(self) -> Iterator[None]:
        """Joins a Wi-Fi that fails Android's probe, with no cellular beside it, and afterwards a good one."""
        probes = {f"captive_portal_{scheme}_url": f"{scheme}://{DEAD_PROBE}" for scheme in ("http", "https")}
        settings = {"captive_portal_mode": "1", **probes}
        before = {name: self._session.shell("settings", "get", "global", name).strip() for name in settings}
        self._radios.set_network("none")
        try:
            with self._changing(*([_setting(*pair) for pair in values.items()] for values in (settings, before))):
                self._radios.join_wifi()
                yield
        finally:
            if preparation.is_emulator(self._session):
                preparation.skip_validation(self._session)
            else:
                self._radios.rejoin()

    def is_validated(self) -> bool:
        """Whether Android believes that the default network leads to the internet."""
        dump = self._session.shell("dumpsys", "connectivity")
        default = re.search(r"^Active default network: (\d+)", dump, re.MULTILINE)
        agent = default and re.search(rf"NetworkAgentInfo\{{.*?\bnetwork\{{{default[1]}\}}.*?Capabilities: (\S+)", dump)
        return bool(agent and re.search(r"\bVALIDATED\b", agent[1]))

    @property
    def names(self) -> list[str]:
        """Those that `add_name` has given the phone."""
        return list(self._names)

    def add_name(self, name: str, address: str) -> None:
        """Until `reset`. The phone's hosts file plays the name server."""
        self._names[name] = address
        self._remember([*self._undo, ("umount", HOSTS)])
        self.booted()

    def resolves(self, name: str) -> bool:
        try:
            self._session.shell("ping", "-c", 1, "-W", 1, name)
        except ShellFailed as error:
            return "unknown host" not in str(error)
        return True

    @contextmanager
    def without_names(self) -> Iterator[None]:
        self._session.root_shell("umount", HOSTS)
        self._are_names_withheld = True
        try:
            yield
        finally:
            self._are_names_withheld = False
            self.booted()

    def booted(self) -> None:
        """A mount does not outlive a boot, nor does its file a loss of power."""
        if self._names and not self._are_names_withheld:
            lines = ["127.0.0.1 localhost", "::1 ip6-localhost", *(f"{at} {name}" for name, at in self._names.items())]
            self._session.push(OUR_HOSTS, "".join(f"{line}\n" for line in lines).encode())
            self._session.root_shell("chcon", "u:object_r:system_file:s0", OUR_HOSTS)
            self._session.root_shell("mount", "--bind", OUR_HOSTS, HOSTS)
            until(f"the phone to resolve {self.names}", lambda: all(map(self.resolves, self._names)), error=Broken)

    def reset(self) -> None:
        self._names.clear()
        if left := json.loads(self._session.shell("settings", "get", "global", UNDO_SETTING)):
            self._run_undo(left)
            self._remember([])

    @contextmanager
    def _changing(self, do: Sequence[RootCommand], undo: Sequence[RootCommand]) -> Iterator[None]:
        self._session.root_shell("cat", "/proc/sys/kernel/random/boot_id")  # without root there is nothing to undo
        self._remember([*self._undo, *undo])
        try:
            for program, *arguments in do:
                self._session.root_shell(str(program), *arguments)
            yield
        finally:
            self._run_undo(undo)
            self._remember([command for command in self._undo if command not in undo])

    def _run_undo(self, commands: Sequence[RootCommand]) -> None:
        for program, *arguments in commands:
            with suppress(ShellFailed):  # a reboot has undone it
                self._session.root_shell(str(program), *arguments)

    def _remember(self, undo: list[RootCommand]) -> None:
        self._undo = undo
        self._session.shell("settings", "put", "global", UNDO_SETTING, json.dumps(undo))


def _setting(name: str, value: str) -> RootCommand:
    return ("settings", "delete", "global", name) if value == "null" else ("settings", "put", "global", name, value)
