"""A Python prompt at which a scenario's lines work as they stand."""

import code
import readline
import rlcompleter
import sys
from types import CodeType

from dshm_e2e.core.errors import Broken, Failed
from dshm_e2e.core.masking import mask
from dshm_e2e.phone.device import Unsupported
from dshm_e2e.run.by_hand.playground import Playground

HELP = """\
The fixtures are here: phone, chat, user, computer, network, host, client. Ctrl-D ends it all. Try:
  task = phone.send(chat, "Summarise the logs")
  phone.go_home(); phone.kill_app(); task.finish("All quiet")
  phone.shade.expect(Answer(chat.title)); history(15)"""


class PythonPrompt(code.InteractiveConsole):
    def __init__(self, playground: Playground) -> None:
        self._controls, self._faults = playground.controls, playground.scenario.faults
        self._names = playground.names()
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
