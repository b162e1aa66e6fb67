"""Which lanes can run on this machine, and what to do about the others."""

from dataclasses import replace

from dshm_e2e.core import Broken
from dshm_e2e.run.lanes import startup
from dshm_e2e.run.options import LANES, Options


def examine(options: Options) -> bool:
    """Prints a verdict on every lane, in the words with which a run would fail. True if the chosen one can run."""
    usable = set()
    for lane in LANES:
        try:
            startup.require_usable(replace(options, lane=lane))
        except Broken as error:
            print(str(error).replace("\n", "\n  "))
        else:
            print(f"The {lane} lane can run here.")
            usable.add(lane)
    return options.lane in usable
