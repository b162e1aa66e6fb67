"""Work that outlives the request which started it."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

log = logging.getLogger(__name__)

# The event loop holds its tasks only weakly.
_tasks: set[asyncio.Task[Any]] = set()


def spawn[T](work: Coroutine[Any, Any, T]) -> asyncio.Task[T]:
    """Starts work whose failure nobody waits for, so it is logged."""
    task = asyncio.create_task(work)
    _tasks.add(task)
    task.add_done_callback(_report)
    return task


async def to_the_end[T](work: Coroutine[Any, Any, T]) -> T:
    """Awaits work that must go on even if the caller is cancelled, as when a phone hangs up."""
    task = asyncio.create_task(work)
    _tasks.add(task)
    task.add_done_callback(_tasks.discard)
    try:
        await asyncio.wait([task])
    except asyncio.CancelledError:
        task.add_done_callback(lambda done: done.cancelled() or done.exception())
        raise
    return task.result()


def _report(task: asyncio.Task[Any]) -> None:
    _tasks.discard(task)
    if not task.cancelled() and task.exception():
        log.error("uncaught exception in the background", exc_info=task.exception())
