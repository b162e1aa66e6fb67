"""A Python prompt at which a scenario's lines work as they stand."""

import code
import readline
import rlcompleter
import sys
from collections.abc import Callable, Container, Iterator
from types import CodeType

from dshm_e2e.core import Broken, Failed, arguments, mask
from dshm_e2e.phone.device import Unsupported
from dshm_e2e.run.by_hand import switches
from dshm_e2e.run.by_hand.recording import statements
from dshm_e2e.run.by_hand.session import ManualSession

HELP = """\
The fixtures are here: phone, chat, user, computer, network, host, client. `faults()` lists the faults.
`check()` checks the promises, `report()` saves a report, and `save("test_it.py")` saves what you did as a scenario.
Tab completes, and Ctrl-D ends it all. Try:
  task = phone.send(chat, "Summarise the logs")
  phone.go_home(); phone.kill_app(); task.finish("All quiet")
  phone.shade.expect(Answer(chat.title)); history(15)"""


def fault_list(owners: Container[str]) -> Iterator[str]:
    """Each as it is typed, with what it does."""
    for fault in switches.faults_of(owners):
        bare = arguments.bare(fault.signature())
        yield f"with {fault.call}{bare}:" if fault.lasts == "block" else f"{fault.call}{bare}"
        yield f"    {fault.__doc__}"
        if fault.brief_call:
            yield f"{fault.brief_call}{bare}\n    Does the same, and heals it at once."


def _printing(tell: Callable[..., str]) -> Callable[..., None]:
    return lambda *given, **named: print(tell(*given, **named))


class PythonPrompt(code.InteractiveConsole):
    def __init__(self, session: ManualSession) -> None:
        self._session, self._lines = session, session.lines
        self._source, self._has_failed = "", False
        helpers = {name: _printing(getattr(session, name)) for name in ("history", "check", "report", "save")}
        helpers["faults"] = lambda: print(*fault_list(self._lines.names), sep="\n")
        self._lines.names.update(helpers, invitation=session.invitation)
        self._unrecorded = {*helpers, "invitation", "print", "help", "dir", "exit", "quit", "_"}
        super().__init__(self._lines.names)

    def run(self) -> None:
        readline.set_completer(rlcompleter.Completer(self._lines.names).complete)
        readline.parse_and_bind("tab: complete")
        self.interact(HELP, exitmsg="")
        if (steps := self._lines.recording.steps()) != self._session.saved_steps:
            print(f"These steps were not saved:\n{steps}")

    def runsource(self, source: str, filename: str = "<input>", symbol: str = "single") -> bool:
        self._source, self._has_failed = source, False
        return super().runsource(source, filename, symbol)

    def runcode(self, code: CodeType) -> None:
        self._session.controls.take_back()
        with self._lines.keeping_pace(self._source):
            super().runcode(code)
        try:
            self._session.scenario.faults.check_entered()
        except Broken:
            self.showtraceback()
        for statement in statements(self._source, self._unrecorded):
            (self._lines.recording.add_failed if self._has_failed else self._lines.recording.add)(statement)

    def showtraceback(self) -> None:
        """The harness's own errors say all that there is to say."""
        self._has_failed = True
        if isinstance(error := sys.exception(), Broken | Failed | Unsupported):
            self.write(f"{type(error).__name__}: {mask(str(error))}\n")
        else:
            super().showtraceback()
