import json
import runpy
import socket
import subprocess
from dataclasses import dataclass
from pathlib import Path

import pytest

from dshm_e2e.core import toolchain, until
from dshm_e2e.core.sources import ANDROID

# It lists one phone, and not the one that we ask for, so Appium's search ends at once.
ADB = """#!/bin/sh
case "$*" in
  *devices*) printf 'List of devices attached\\nanother-phone\\tdevice\\n' ;;
  *version*) printf 'Android Debug Bridge version 1.0.41\\nVersion 36.0.0-1\\n' ;;
esac
"""


@dataclass
class Appium:
    url: str
    log: Path


@pytest.fixture(scope="session")
def appium_home():
    """Appium and its driver, in the versions that the emulator's image installs."""
    packages = json.loads((ANDROID / "emulator" / "package.json").read_text())["dependencies"]
    return toolchain.npm("appium", *(f"{name}@{version}" for name, version in packages.items()))


@pytest.fixture(scope="session")
def appium(appium_home, tmp_path_factory):
    """The real server, started as the image starts it but on loopback, with a stand-in for adb."""
    sdk = tmp_path_factory.mktemp("sdk")
    (sdk / "platform-tools").mkdir()
    (sdk / "platform-tools" / "adb").write_text(ADB)
    (sdk / "platform-tools" / "adb").chmod(0o755)
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    _, *options = runpy.run_path(str(ANDROID / "emulator" / "entrypoint.py"))["APPIUM"]
    options[options.index("--address") + 1] = "127.0.0.1"
    command = [toolchain.node_bin() / "node", appium_home / "node_modules/.bin/appium", *options, f"--port={port}"]
    environment = {
        "APPIUM_HOME": appium_home,
        "ANDROID_HOME": sdk,
        "HOME": sdk,
        **toolchain.on_path(toolchain.node_bin()),
    }
    server = Appium(f"http://127.0.0.1:{port}", sdk / "appium.log")
    with server.log.open("w") as log, subprocess.Popen(command, env=environment, stdout=log, stderr=log) as process:
        try:
            until("Appium to listen", server.log.read_text, lambda text: "listener started" in text, within_s=120)
            yield server
        finally:
            process.terminate()
