"""A Python prompt at which a scenario's lines work as they stand."""

import code
import readline
import rlcompleter
import sys
from collections.abc import Container, Iterator
from types import CodeType

from dshm_e2e.core import FAULTS, Broken, Failed, mask
from dshm_e2e.phone.device import Unsupported
from dshm_e2e.run.by_hand.session import ManualSession

HELP = """\
The fixtures are here: phone, chat, user, computer, network, host, client. `faults()` lists the faults.
Tab completes, and Ctrl-D ends it all. Try:
  task = phone.send(chat, "Summarise the logs")
  phone.go_home(); phone.kill_app(); task.finish("All quiet")
  phone.shade.expect(Answer(chat.title)); history(15)"""


def fault_list(owners: Container[str]) -> Iterator[str]:
    """Each as it is typed, with what it does."""
    for call, fault in sorted(FAULTS.items()):
        if call.partition(".")[0] in owners:
            signature = fault.signature()
            bare = signature.replace(parameters=[p.replace(annotation=p.empty) for p in signature.parameters.values()])
            yield f"with {call}{bare}:" if fault.lasts == "block" else f"{call}{bare}"
            yield f"    {fault.__doc__}"
            if fault.brief_call:
                yield f"{fault.brief_call}{bare}\n    Does the same, and heals it at once."


class PythonPrompt(code.InteractiveConsole):
    def __init__(self, session: ManualSession) -> None:
        self._controls, self._faults = session.controls, session.scenario.faults
        self._names = session.names()
        self._names["faults"] = lambda: print(*fault_list(self._names), sep="\n")
        super().__init__(self._names)

    def run(self) -> None:
        readline.set_completer(rlcompleter.Completer(self._names).complete)
        readline.parse_and_bind("tab: complete")
        self.interact(HELP, exitmsg="")

    def runcode(self, code: CodeType) -> None:
        self._controls.take_back()
        super().runcode(code)
        try:
            self._faults.check_entered()
        except Broken:
            self.showtraceback()

    def showtraceback(self) -> None:
        """The harness's own errors say all that there is to say."""
        if isinstance(error := sys.exception(), Broken | Failed | Unsupported):
            self.write(f"{type(error).__name__}: {mask(str(error))}\n")
        else:
            super().showtraceback()
