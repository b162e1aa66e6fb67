"""Child processes that never outlive the harness."""

from dshm_e2e.core.processes.child import Child
from dshm_e2e.core.processes.sandbox import Sandbox

__all__ = ["Child", "Sandbox"]
