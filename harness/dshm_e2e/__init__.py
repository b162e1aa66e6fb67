"""The end-to-end harness of DSH Mobile. The names here, and `dshm_e2e.pictures`, are all that a scenario may import.

PYTEST_DONT_REWRITE: `dshm-e2e run` has imported it before pytest starts.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from dshm_e2e.mobile.public import *  # noqa: F403
    from dshm_e2e.mobile.telegram.public import *  # noqa: F403
else:

    def __getattr__(name: str) -> object:
        """On demand, so that the harness's own servers start without loading its clients."""
        if name[0].isupper() and name in (names := import_module("dshm_e2e.mobile.catalog").public_names()):
            return names[name]
        raise AttributeError(name)
