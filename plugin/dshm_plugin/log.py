"""`plugin.log`: private, bounded, and free of tokens and of anything that a person wrote."""

import logging
import os
import queue
import sys
import threading
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from io import TextIOWrapper
from logging.handlers import QueueHandler, QueueListener, RotatingFileHandler
from pathlib import Path
from typing import Any

from dshm_plugin.private_files import make_private_directory

MAX_BYTES = 1024 * 1024


class _PrivateFile(RotatingFileHandler):
    def _open(self) -> TextIOWrapper:
        return open(self.baseFilename, "a", encoding="utf-8", opener=lambda path, flags: os.open(path, flags, 0o600))

    def handleError(self, record: logging.LogRecord) -> None:
        """A full disk must not fill DSH's console as well."""


class _RedactingFormatter(logging.Formatter):
    def formatException(self, ei: Any) -> str:
        """Leaves out an exception's own text, which may quote a request or a prompt."""
        _, error, frames = ei
        name = getattr(error, "sqlite_errorname", None) or getattr(error, "strerror", None) or ""
        stack = "".join(traceback.format_tb(frames))
        return f"Traceback (most recent call last):\n{stack}{type(error).__qualname__} {name}".rstrip()


@contextmanager
def logging_to(path: Path) -> Iterator[None]:
    """A thread does the writing, so that a slow disk does not stall the event loop."""
    make_private_directory(path.parent)
    records: queue.SimpleQueue[logging.LogRecord] = queue.SimpleQueue()
    handler = QueueHandler(records)
    handler.setFormatter(_RedactingFormatter("%(asctime)s %(levelname)s %(name)s: %(message)s"))
    logging.basicConfig(level=logging.WARNING, handlers=[handler])
    logging.getLogger("dshm_plugin").setLevel(logging.INFO)
    threading.excepthook = lambda failure: _uncaught(failure.exc_value)
    listener = QueueListener(records, _PrivateFile(path, maxBytes=MAX_BYTES, backupCount=1))
    listener.start()
    try:
        yield
    except Exception as error:
        _uncaught(error)
        sys.exit(1)
    finally:
        listener.stop()


def _uncaught(error: BaseException | None) -> None:
    logging.getLogger(__name__).critical("uncaught exception", exc_info=error)
