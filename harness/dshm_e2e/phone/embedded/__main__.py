"""`python -m dshm_e2e.phone.embedded` serves one embedded phone."""

import asyncio
import dataclasses
import logging
import signal
import sys
from pathlib import Path
from typing import Annotated

import typer
from aiohttp import web

from dshm_e2e.core import Broken
from dshm_e2e.core.sources import ANDROID
from dshm_e2e.phone.embedded.identity import identity
from dshm_e2e.phone.embedded.process.image import JvmImage, prepare
from dshm_e2e.phone.embedded.process.zygote import Zygote
from dshm_e2e.phone.embedded.screen.display import Display
from dshm_e2e.phone.embedded.system import manifest
from dshm_e2e.phone.embedded.system.android import Android
from dshm_e2e.phone.embedded.system.calls import SystemCalls
from dshm_e2e.phone.embedded.webdriver.server import WebDriverServer

HOST = "127.0.0.1"

log = logging.getLogger(__name__)


def main(
    port: Annotated[int, typer.Option(min=0, max=65535, help="WebDriver's port on 127.0.0.1.")],
    state: Annotated[Path, typer.Option(file_okay=False, help="A directory for the phone's files.")],
    android_sources: Annotated[Path, typer.Option(exists=True, file_okay=False, help="The tree to build.")] = ANDROID,
    spares: Annotated[int, typer.Option(min=1, help="How many JVMs wait to become the app's process.")] = 1,
    node: Annotated[bool, typer.Option(help="Serve as a Grid's phone, whose session lasts through a reboot.")] = False,
    lan: Annotated[bool, typer.Option(help="Let the app dial private addresses, and not only loopback.")] = False,
) -> None:
    """Serves a phone that is on, with the app just installed."""
    logging.basicConfig(level=logging.INFO, format="%(asctime)s %(levelname)s %(message)s")
    try:
        image = dataclasses.replace(prepare(android_sources.resolve()), on_lan=lan)
        asyncio.run(_serve(image, port, state.resolve(), spares, identity(android_sources) if node else None))
    except* Broken as problems:
        sys.exit("\n".join(map(str, problems.exceptions)))
    except* (asyncio.CancelledError, KeyboardInterrupt):
        log.info("Stopped")


async def _serve(image: JvmImage, port: int, state: Path, spares: int, node: dict[str, str] | None) -> None:
    """Runs until SIGTERM or SIGINT, or until the runtime fails."""
    loop, this = asyncio.get_running_loop(), asyncio.current_task()
    assert this
    loop.add_signal_handler(signal.SIGTERM, this.cancel)
    async with asyncio.TaskGroup() as tasks:
        scratch = state / "processes"
        zygote = Zygote(image, scratch, tasks, lambda *call: calls.answer(*call), lambda: android.app.kill())
        android = Android(
            manifest.parse(image.app.manifest.read_bytes()), image.app.classpath, state, loop, zygote.fork
        )
        calls = SystemCalls(android)
        for _ in range(spares):
            zygote.add_spare()
        await _listen(WebDriverServer(android, Display(android, scratch, image.font), node), port)


async def _listen(server: WebDriverServer, port: int) -> None:
    runner = web.AppRunner(server.application(), access_log=None, shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, HOST, port).start()
        log.info("WebDriver at http://%s:%d", HOST, runner.addresses[0][1])
        await asyncio.Future()
    except OSError as error:
        raise Broken(f"Cannot listen on {HOST}:{port}: {error.strerror}. Choose another --port.") from error
    finally:
        await runner.cleanup()


if __name__ == "__main__":
    typer.run(main)
