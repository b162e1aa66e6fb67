"""`python -m dshm_e2e.phone.embedded` serves one embedded phone."""

import asyncio
import dataclasses
import logging
import sys
from pathlib import Path
from typing import Annotated

import typer

from dshm_e2e.core.errors import Broken
from dshm_e2e.core.sources import ANDROID
from dshm_e2e.phone.embedded.identity import identity
from dshm_e2e.phone.embedded.process.image import prepare
from dshm_e2e.phone.embedded.serving import serve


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
        asyncio.run(serve(image, port, state.resolve(), spares, identity(android_sources) if node else None))
    except* Broken as problems:
        sys.exit("\n".join(map(str, problems.exceptions)))
    except* (asyncio.CancelledError, KeyboardInterrupt):
        logging.getLogger(__name__).info("Stopped")


if __name__ == "__main__":
    typer.run(main)
