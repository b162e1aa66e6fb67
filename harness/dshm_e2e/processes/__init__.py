"""Child processes that never outlive the harness."""

from dshm_e2e.processes.child import Child
from dshm_e2e.processes.sandbox import Sandbox

__all__ = ["Child", "Sandbox"]
