"""The public names of the Appium client: a phone as a device, which knows nothing of any app's screens."""

from dshm_e2e.phone import device
from dshm_e2e.phone.device import *  # noqa: F403
from dshm_e2e.phone.embedded.launch import embedded_phone

__all__ = ["embedded_phone"]
__all__ += device.__all__
