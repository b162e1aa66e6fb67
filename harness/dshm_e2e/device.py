"""The public names of the Appium client: a phone as a device, which knows nothing of any app's screens."""

from dshm_e2e.phone.device import *  # noqa: F403
from dshm_e2e.phone.device import __all__ as __all__
