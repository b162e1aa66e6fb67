"""The end-to-end harness of DSH Mobile. The names here, and `dshm_e2e.pictures`, are all that a scenario may import.

PYTEST_DONT_REWRITE: `dshm-e2e run` has imported it before pytest starts.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dshm_e2e.public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        """On demand, so that the harness's own servers start without loading its clients."""
        if name[0].isupper():
            return getattr(import_module("dshm_e2e.public"), name)
        raise AttributeError(name)
