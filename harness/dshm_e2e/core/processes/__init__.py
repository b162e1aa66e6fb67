"""Child processes that never outlive the harness."""

from dshm_e2e.core.processes.child import RETURN_LARGE_BLOCKS, Child
from dshm_e2e.core.processes.sandbox import Sandbox

__all__ = ["RETURN_LARGE_BLOCKS", "Child", "Sandbox"]
