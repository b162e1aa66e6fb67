"""The computer's sleep. The block is its first seconds, and its hours pass at once when the block ends."""

import itertools
import re
import socket
import time
from collections.abc import Callable, Mapping
from contextlib import ExitStack, suppress
from dataclasses import KW_ONLY
from datetime import timedelta
from pathlib import Path
from threading import Thread

from dshm_e2e.core import Broken, EventLog, Failed, Fault, Given, Missed, platforms, until
from dshm_e2e.core.processes.managed import ManagedProcess
from dshm_e2e.core.processes.shifted_clock import ShiftedClock
from dshm_e2e.mobile.chaos_steps import ChaosStep
from dshm_e2e.mobile.dsh.journal import ComputerWoke
from dshm_e2e.mobile.dsh.probe import Probe
from dshm_e2e.mobile.events import ClockJumped, State
from dshm_e2e.mobile.stack.handset import Handset
from dshm_e2e.net import stranded
from dshm_e2e.net.detour import Detour
from dshm_e2e.net.links import Links
from dshm_e2e.phone.device import Unsupported

COMPUTER = ("dsh", "plugin")
# The relay and the phone each bear 45 s of silence.
GIVING_UP = timedelta(minutes=1)
STOPPING_S = 5.0
DATE_TOLERANCE_S = 30.0
NEW_ADDRESSES = itertools.cycle(f"127.0.1.{number}" for number in range(2, 250))
NIGHT = {"duration": timedelta(hours=2)}


class ComputerSleep(Fault):
    """Stops DSH and the plugin, and silences their connections. When the block ends, this `timedelta` passes for the computer, the relay and the phone, and the computer wakes. It is over when the computer is on the relay again, which may take `back_within_s`."""  # noqa: E501

    log: Given[EventLog]
    services: Given[Mapping[str, ManagedProcess]]
    links: Given[Links]
    probe: Given[Probe]
    wait_until_relayed: Given[Callable[[], None]]
    handset_in_use: Given[Callable[[], Handset | None]]
    cleanup: Given[ExitStack]
    duration: timedelta
    _: KW_ONLY
    new_address: bool = False
    back_within_s: float = 90

    call, brief_call, lasts = "computer.asleep", "computer.sleep", "block"
    chaos = (ChaosStep("sleep", 1, arguments=NIGHT | {"new_address": True}, alternate=NIGHT, brief=True),)

    def __str__(self) -> str:
        return f"The computer sleeps for {self.duration}{', and wakes on a new address' * self.new_address}"

    def strike(self) -> None:
        if self.duration < GIVING_UP:
            raise Broken(f"In {self.duration} nobody gives the computer up. Let it sleep for {GIVING_UP} or more.")
        if obstacle := platforms.obstacle_outside_linux("moving the computer's clocks"):
            raise Unsupported(obstacle)
        clock, relay_clock = (ShiftedClock.of(self.services[part]) for part in ("dsh", "relay"))
        if not (clock and relay_clock):
            raise Unsupported(
                "it moves the computer's clocks and takes over its connections, so it needs the local lane"
            )
        self._clock, self._relay_clock = clock, relay_clock
        self._pids = [self._pid(part) for part in COMPUTER]
        if not all(map(clock.is_read_by, self._pids)):
            raise Unsupported("it moves the plugin's clocks, which this plugin does not read through the C library")
        with ExitStack() as self._waking:
            self._freeze()
            self._silence()
            self._waking.callback(self.log.end, self.log.enter(State.CUT_OFF))
            self._waking = self._waking.pop_all()

    def prove(self) -> None:
        if not self._stands_still():
            raise Missed("DSH or the plugin ran while the computer was to sleep")
        if any(map(stranded.has_hung_up, self._own_ends)):
            raise Missed("the computer closed a connection in its sleep")

    def heal(self) -> None:
        with self._waking:
            self._let_time_pass()
            self._await_giving_up()
        woke = time.monotonic()
        if abs(self.probe.call("date") / 1000 - time.time() - self._clock.ahead_s) > DATE_TOLERANCE_S:
            raise Missed(f"DSH's date has not moved by {self.duration}")
        if self.services["relay"].instance():
            # A connector that takes no notice of the sleep first waits out its own 45 s of silence.
            with suppress(Failed):
                self.wait_until_relayed()
            self.wait_until_relayed()
            if (took_s := time.monotonic() - woke) > self.back_within_s:
                wanted = f"the computer back on the relay within {self.back_within_s:g} s of waking"
                raise Failed(f"Wanted {wanted}, but it took {took_s:.0f} s")

    def _pid(self, part: str) -> int:
        if not (found := re.match(r"pid (\d+)", self.services[part].instance() or "")):
            raise Missed(f"the {part} was down")
        return int(found[1])

    def _stands_still(self) -> bool:
        threads = (stat for pid in self._pids for stat in Path(f"/proc/{pid}/task").glob("*/stat"))
        return all(stat.read_text().rpartition(") ")[2].startswith("T") for stat in threads)

    def _freeze(self) -> None:
        self.cleanup.callback(self._put_clocks_right)
        for part in COMPUTER:
            self.services[part].pause()
            self._waking.callback(self.services[part].resume)
        until("DSH and the plugin to stand still", self._stands_still, within_s=STOPPING_S, error=Missed)
        since = time.monotonic()
        self._waking.callback(lambda: self._clock.move(date_s=0, monotonic_s=since - time.monotonic()))

    def _silence(self) -> None:
        """New connections reach a listener that never accepts."""
        nobody = self.cleanup.enter_context(socket.create_server(("127.0.0.1", 0)))
        self._own_ends: list[socket.socket] = []
        self._waking.callback(self._answer_old_connections)
        own, self._relay_ends = self._strand("connector", nobody)
        self._own_ends += own
        self._phone_ends, own = self._strand("direct", nobody)
        self._own_ends += own
        if self.new_address:
            self._waking.callback(self._move_away)

    def _strand(self, link: str, nobody: socket.socket) -> tuple[list[socket.socket], list[socket.socket]]:
        before, elsewhere = self.links.state(link)["upstream"], f"127.0.0.1:{nobody.getsockname()[1]}"
        try:
            clients, upstreams = stranded.strand(self.links, self._pid("toxiproxy"), link, elsewhere)
        except PermissionError:
            raise Unsupported("it takes over toxiproxy's sockets, which needs the right to trace a process") from None
        for end in clients + upstreams:
            self.cleanup.callback(_close, end)

        def lead_back() -> None:
            if self.links.state(link)["upstream"] == elsewhere:
                self.links.redirect(link, before)

        self._waking.callback(lead_back)
        return clients, upstreams

    def _let_time_pass(self) -> None:
        seconds = self.duration.total_seconds()
        self._relay_clock.move(date_s=seconds, monotonic_s=seconds)
        self._clock.move(date_s=seconds, monotonic_s=0)
        self.log.add(ComputerWoke(time.time(), seconds))
        if (handset := self.handset_in_use()) and handset.device.is_reachable:
            self.log.add(ClockJumped(time.time(), seconds))
            handset.device.clock.jump(seconds)

    def _await_giving_up(self) -> None:
        def wait(who: str, ends: list[socket.socket]) -> None:
            wanted = f"the {who} to give the sleeping computer up"
            until(wanted, lambda: all(map(stranded.has_hung_up, ends)), within_s=GIVING_UP.total_seconds())

        wait("relay", self._relay_ends)
        # An app may rightly keep an idle connection for longer. The promises judge what comes of that.
        with suppress(Failed):
            wait("phone", self._phone_ends)

    def _move_away(self) -> None:
        self.links.redirect("connector", None)
        detour = Detour(self.links.state("connector")["upstream"], next(NEW_ADDRESSES))
        self.cleanup.callback(detour.close)
        self.links.redirect("connector", detour.address)

    def _answer_old_connections(self) -> None:
        """What is sent from an address that the computer no longer has gets no answer at all."""
        for end in [] if self.new_address else self._own_ends:
            Thread(target=stranded.reset_when_used, args=[end], daemon=True).start()

    def _put_clocks_right(self) -> None:
        """For the next scenario, whose processes must not have seen time go backward."""
        if self._clock.ahead_s:
            for part in ("dsh", "relay"):
                self.services[part].stop()
            self._clock.reset()
            self._relay_clock.reset()
            for part in ("relay", *COMPUTER):
                self.services[part].start()


def _close(end: socket.socket) -> None:
    with suppress(OSError), end:
        end.shutdown(socket.SHUT_RDWR)
