"""Child processes that never outlive the harness."""

from dshm_e2e.processes.child import RETURN_LARGE_BLOCKS, Child
from dshm_e2e.processes.sandbox import Sandbox

__all__ = ["RETURN_LARGE_BLOCKS", "Child", "Sandbox"]
