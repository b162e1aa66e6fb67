"""A phone as a device, driven over the Appium protocol. It knows nothing of the app's screens."""

from dshm_e2e.phone.device.console import Console
from dshm_e2e.phone.device.device import Device
from dshm_e2e.phone.device.dumpsys import Network, Notification, Service
from dshm_e2e.phone.device.locator import Locator
from dshm_e2e.phone.device.logcat import Crash, LogLine, ProcessDeath, ProcessStart
from dshm_e2e.phone.device.session import Session, Unsupported
from dshm_e2e.phone.device.shade import Post

__all__ = [
    "Console",
    "Crash",
    "Device",
    "Locator",
    "LogLine",
    "Network",
    "Notification",
    "Post",
    "ProcessDeath",
    "ProcessStart",
    "Service",
    "Session",
    "Unsupported",
]
