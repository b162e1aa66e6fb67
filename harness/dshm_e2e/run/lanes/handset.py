"""The phone of a stack."""

import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

from dshm_e2e.core.processes import RETURN_LARGE_BLOCKS, Child, Sandbox
from dshm_e2e.core.processes.ports import listening
from dshm_e2e.core.sources import ANDROID
from dshm_e2e.phone.device import Device, Session

PACKAGE = "dev.dshmobile.app"
EMBEDDED_PHONE = "embedded: the app's classes on Robolectric, under a model of Android 16. No APK was run"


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


def prepare_embedded(android: Path = ANDROID) -> None:
    from dshm_e2e.phone.embedded import prepare

    prepare(android)


def embedded_process(sandbox: Sandbox, port: int, *options: str) -> Child:
    state = sandbox.subdirectory("phone/state")
    command = [sys.executable, "-m", "dshm_e2e.phone.embedded", f"--port={port}", f"--state={state}", *options]
    return sandbox.child("phone", command, partial(listening, port), os.environ | RETURN_LARGE_BLOCKS)


def launch_embedded(sandbox: Sandbox, android: Path = ANDROID) -> Callable[[], Handset]:
    """Starts it beside whatever else is starting. The function that it returns waits for it."""
    from dshm_e2e.phone.embedded.console import EmbeddedConsole

    port = sandbox.port()
    url = f"http://127.0.0.1:{port}"
    process = embedded_process(sandbox, port, f"--android-sources={android}")
    process.launch()

    def wait() -> Handset:
        process.start()
        device = Device(Session(url, {}), EmbeddedConsole(url), PACKAGE)
        return Handset(device, {"Phone": EMBEDDED_PHONE}, process.log, embedded=True)

    return wait
