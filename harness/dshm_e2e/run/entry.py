"""pytest's entry point. Every extra installs it, and `dshm-e2e` too, but only `e2e` brings what they import.

PYTEST_DONT_REWRITE: `dshm-e2e run` has imported it before pytest starts.
"""

from importlib.util import find_spec

IS_INSTALLED = find_spec("toxiproxy") is not None

pytest_plugins = ["dshm_e2e.run.plugin.hooks"] if IS_INSTALLED else []
