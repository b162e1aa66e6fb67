"""Notices a part that has exited unasked, so that no step waits for it in vain."""

import re
from collections.abc import Callable
from contextlib import suppress

from dshm_e2e.core import Broken, EventLog, Failed
from dshm_e2e.core.processes.child import PartGone, require_running, with_log
from dshm_e2e.mobile.events import State
from dshm_e2e.mobile.observers.app import is_asked
from dshm_e2e.mobile.stack.handset import Handset
from dshm_e2e.mobile.stack.processes import ProcessWatch
from dshm_e2e.mobile.stack.stack import Stack
from dshm_e2e.phone.apk import shrinking
from dshm_e2e.phone.device.logcat import JVM_TAG, ProcessDeath

CRASH_LINES = 25

_STARTED = re.compile(r"The (plugin|relay) did not start|\S+ exited with .*\bdshm-(plugin|relay)\b")
_OWN_FRAME = re.compile(r'File "[^"]*/dshm_(plugin|relay)/')
_RAISED = re.compile(r"^[\w.]*(?:Error|Exception)\b.*", re.MULTILINE)
_OF_THE_MACHINE = re.compile(r"\[Errno |OSError|MemoryError")


class ProductGone(Failed):
    """A part of the product has exited, though nothing asked it to."""


class Exits:
    def __init__(
        self, log: EventLog, stack: Stack, processes: ProcessWatch, handset: Callable[[], Handset | None]
    ) -> None:
        self._log, self._stack, self._processes, self._handset = log, stack, processes, handset
        self._has_interrupted = False
        self.app_is_fresh = False
        """Until the app has been wiped, the phone's log tells of the scenario before."""

    def interrupt(self) -> None:
        """The product's exit ends only one wait, since the faults that still last must be healed after it."""
        if self._has_interrupted:
            self.require_rig()
        elif gone := self.find():
            self._has_interrupted = True
            raise gone

    def find(self) -> PartGone | ProductGone | None:
        """The rig comes first, since its loss may have ended a part of the product."""
        try:
            self.require_rig()
        except PartGone as gone:
            return gone
        with suppress(Broken):  # Whatever cannot be looked at now will be at the end.
            return self._of_the_computer() or self._of_the_app()
        return None

    def require_rig(self) -> None:
        handset = self._handset()
        require_running({**self._stack.rig_parts, **(handset.rig_parts if handset else {})})

    def _of_the_computer(self) -> ProductGone | None:
        if not (exited := self._processes.first_exit()):
            return None
        # What the plugin prints as it dies goes to DSH's console.
        parts = ("plugin", "dsh") if exited.part == "plugin" else (exited.part,)
        log = "\n".join(line for part in parts for line in self._stack.services[part].log().splitlines()[-15:])
        return ProductGone(with_log(f"The {exited.part} ended {exited.how}, though nothing had stopped it", log))

    def _of_the_app(self) -> PartGone | ProductGone | None:
        if not (self.app_is_fresh and (handset := self._handset())) or self._log.holding(State.KILLED):
            return None
        deaths, history = handset.device.logcat.process_deaths(), self._log.history()
        unasked = (death for death in deaths if not (death.by_system or is_asked(death.time, history)))
        return next((_explained(death, handset) for death in unasked), None)


def crash_at_start(error: BaseException) -> ProductGone | None:
    """A part or a command that does not start is the machine's fault, unless its own code raised the error."""
    head, _, printed = str(error).partition("\n")
    started = isinstance(error, Broken) and _STARTED.match(head)
    if started and _OWN_FRAME.search(printed) and not _OF_THE_MACHINE.search(printed):
        raised = "".join(f": {line}" for line in _RAISED.findall(printed)[-1:])
        what = f"The {started[1]} crashed as it started" if started[1] else f"A command of the {started[2]} crashed"
        return ProductGone(f"{what}{raised}\n{printed}")
    return None


def _explained(death: ProcessDeath, handset: Handset) -> PartGone | ProductGone:
    logcat = handset.device.logcat
    lines = [line for line in logcat.lines() if line.boot == death.boot]
    if of_the_jvm := [line.message for line in lines if line.tag == JVM_TAG]:
        return PartGone(with_log(of_the_jvm[0], handset.log()))
    if crash := next((each for each in logcat.crashes() if each.pid == death.pid), None):
        report = shrinking.retraced(crash.report, handset.app.mapping).splitlines()[:CRASH_LINES]
        return ProductGone(with_log("The app crashed", "\n".join(report)))
    start = f"Process {death.pid} "
    told = (line.message for line in lines if line.tag == "Zygote" and line.message.startswith(start))
    how = next(told, f"{start}ended").removeprefix(start)
    own = "\n".join(str(line) for line in lines if line.pid == death.pid)
    return ProductGone(with_log(f"The app {how}, though nothing had stopped it", own))
