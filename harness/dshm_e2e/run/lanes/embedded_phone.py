"""The embedded phone as a process of a sandbox. Its code is imported late, since few commands need it."""

import os
import sys
from functools import partial
from pathlib import Path

from dshm_e2e.core.processes import RETURN_LARGE_BLOCKS, Child, Sandbox
from dshm_e2e.core.processes.ports import listening
from dshm_e2e.core.sources import ANDROID
from dshm_e2e.mobile.stack.handset import Handset
from dshm_e2e.phone.device import Device, Session

PACKAGE = "dev.dshmobile.app"
DESCRIPTION = "embedded: the app's classes on Robolectric, under a model of Android 16. No APK was run"


def prepare(android: Path = ANDROID) -> None:
    from dshm_e2e.phone import embedded

    embedded.prepare(android)


def process(sandbox: Sandbox, port: int, *options: str) -> Child:
    state = sandbox.subdirectory("phone/state")
    command = [sys.executable, "-m", "dshm_e2e.phone.embedded", f"--port={port}", f"--state={state}", *options]
    return sandbox.child("phone", command, partial(listening, port), os.environ | RETURN_LARGE_BLOCKS)


class EmbeddedPhoneProcess:
    def __init__(self, sandbox: Sandbox, android: Path = ANDROID) -> None:
        self._port = sandbox.port()
        self._process = process(sandbox, self._port, f"--android-sources={android}")

    def launch(self) -> None:
        """Starts it beside whatever else is starting."""
        self._process.launch()

    def connect(self) -> Handset:
        from dshm_e2e.phone.embedded.console import EmbeddedConsole

        self._process.start()
        url = f"http://127.0.0.1:{self._port}"
        device = Device(Session(url, {}), EmbeddedConsole(url), PACKAGE)
        return Handset(device, {"Phone": DESCRIPTION}, self._process.log, embedded=True)
