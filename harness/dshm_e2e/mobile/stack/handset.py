"""The phone of a stack."""

from collections.abc import Callable
from dataclasses import dataclass

from dshm_e2e.phone.device import Device


@dataclass(frozen=True)
class Handset:
    device: Device
    facts: dict[str, str]
    """What it is and which build of the app it holds, for the report."""
    log: Callable[[], str] = str
    """That of its WebDriver server."""
    embedded: bool = False
    """The embedded phone cannot film its screen, and a connection that it loses is reset at the far end too."""
    trusts_test_relay: bool = True
    """A release build does not, and so can only take the direct route."""
