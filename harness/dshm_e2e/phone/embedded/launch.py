"""An embedded phone as a process of a sandbox."""

import os
import sys
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

from dshm_e2e.core import Broken
from dshm_e2e.core.platforms import RETURN_LARGE_BLOCKS
from dshm_e2e.core.processes import Child, Sandbox
from dshm_e2e.core.processes.ports import listening
from dshm_e2e.phone.apk import badging
from dshm_e2e.phone.device import Device, Session
from dshm_e2e.phone.embedded.console import EmbeddedConsole


def prepare(apks: Iterable[Path] = ()) -> None:
    """Builds and translates whatever is not in the cache yet, which a phone would otherwise do as it starts."""
    # Imported here, since few of the commands that can start a phone do.
    from dshm_e2e.phone.embedded.process import image, package_reader
    from dshm_e2e.phone.embedded.system import packages

    image.prepare()
    for apk in apks:
        try:
            packages.check_installable(package_reader.read(apk), [], packages.InstallOptions(allow_test=True))
        except packages.InstallFailed as refusal:
            raise Broken(f"Android would not install {apk}: {refusal}") from None


class PhoneProcess:
    def __init__(self, sandbox: Sandbox, *options: str, apks: Iterable[Path] = (), port: int | None = None) -> None:
        """Once `child` is started, the phone is on and has these APKs just installed."""
        port = port or sandbox.port()
        self.url = f"http://127.0.0.1:{port}"
        arguments = [f"--port={port}", f"--state={sandbox.subdirectory('phone/state')}", *options]
        command = [sys.executable, "-m", "dshm_e2e.phone.embedded", *arguments, *(f"--apk={apk}" for apk in apks)]
        self.child: Child = sandbox.child("phone", command, partial(listening, port), os.environ | RETURN_LARGE_BLOCKS)


@contextmanager
def embedded_phone(apk: str | Path) -> Iterator[Device]:
    """A phone of its own that has this app just installed, and that is gone afterwards with all that it held."""
    file = Path(apk).resolve()
    if not file.is_file():
        raise Broken(f"There is no APK at {file}. Build the app first.")
    prepare([file])
    with Sandbox() as sandbox:
        phone = PhoneProcess(sandbox, apks=[file])
        phone.child.start()
        console = EmbeddedConsole(phone.url)
        with closing(Device(Session(phone.url, {}), console, badging.examine(file).package)) as device:
            yield device
