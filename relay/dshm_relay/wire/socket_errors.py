"""Keeping ordinary network failures out of the log of uncaught exceptions."""

import asyncio
import contextlib
from collections.abc import Iterator
from typing import Any

import aiofastnet


@contextlib.contextmanager
def quiet_socket_errors() -> Iterator[None]:
    """aiofastnet's TLS transport also reports every reset and failed handshake to the loop, as if it were a bug."""
    loop = asyncio.get_running_loop()
    previous = loop.get_exception_handler()

    def handle(loop: asyncio.AbstractEventLoop, context: dict[str, Any]) -> None:
        error = context.get("exception")
        # For an end of file during the handshake it passes the class.
        if isinstance(context.get("transport"), aiofastnet.Transport) and (
            isinstance(error, OSError) or error is ConnectionResetError
        ):
            return
        if previous:
            previous(loop, context)
        else:
            loop.default_exception_handler(context)

    loop.set_exception_handler(handle)
    try:
        yield
    finally:
        if loop.get_exception_handler() is handle:
            loop.set_exception_handler(previous)
