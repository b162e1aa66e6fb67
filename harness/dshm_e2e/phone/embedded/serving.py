"""Puts the system, its JVMs and the server together."""

import asyncio
import logging
import signal
from pathlib import Path

from aiohttp import web

from dshm_e2e.core.errors import Broken
from dshm_e2e.phone.embedded.process.image import JvmImage
from dshm_e2e.phone.embedded.process.zygote import Zygote
from dshm_e2e.phone.embedded.screen.display import Display
from dshm_e2e.phone.embedded.system import calls, manifest
from dshm_e2e.phone.embedded.system.android import Android
from dshm_e2e.phone.embedded.webdriver.server import WebDriverServer

HOST = "127.0.0.1"

log = logging.getLogger(__name__)


async def serve(image: JvmImage, port: int, state: Path, spares: int, node: dict[str, str] | None) -> None:
    """Runs until SIGTERM or SIGINT, or until the runtime fails."""
    loop, this = asyncio.get_running_loop(), asyncio.current_task()
    assert this
    loop.add_signal_handler(signal.SIGTERM, this.cancel)
    async with asyncio.TaskGroup() as tasks:
        zygote = Zygote(
            image,
            state / "processes",
            tasks,
            answer=lambda name, arguments: calls.answer(android, name, arguments),
            on_death=lambda: android.app.kill(),
        )
        android = Android(
            manifest.parse(image.app.manifest.read_bytes()), image.app.classpath, state, loop, zygote.fork
        )
        for _ in range(spares):
            zygote.add_spare()
        await _listen(WebDriverServer(android, Display(android, state / "processes", image.font), node), port)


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
