"""The life of the process that the bridge starts. Whenever it ends, the bridge starts another."""

import asyncio
import logging
import sys
from collections.abc import AsyncIterator, Coroutine, Iterator
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from pathlib import Path
from typing import Any

import filelock

from dshm_plugin import config as configuration
from dshm_plugin.config import Config
from dshm_plugin.dsh import version
from dshm_plugin.dsh.channel import Channel
from dshm_plugin.dsh.client import Dsh
from dshm_plugin.errors import OwnerError
from dshm_plugin.http.server import listening
from dshm_plugin.private_files import make_private_directory
from dshm_plugin.services import Services
from dshm_plugin.state import ledger, receipts, telegram_access
from dshm_plugin.state.connection import explained
from dshm_plugin.state.database import Database

CONFIG_CHECK_S = 1.0
# When DSH reloads the bridge, the old plugin may still be on its way out.
PREDECESSOR_WAIT_S = 3.0

log = logging.getLogger(__name__)


async def run(config_path: Path, channel: Channel, stop: asyncio.Event) -> int:
    """Returns the exit status."""
    loaded = _content(config_path)
    try:
        await _first_of(
            _serve(config_path, channel), stop.wait(), channel.closed.wait(), _until_edited(config_path, loaded)
        )
    except OwnerError as error:
        _complain(error)
        return 1
    log.info("stopped")
    return 0


async def _serve(config_path: Path, channel: Channel) -> None:
    dsh = Dsh(channel)
    try:
        config = configuration.load(config_path)
        dsh_version = version.check(await dsh.about(), config.dsh_version)
    except OwnerError as error:
        # Trying again is of no use until the owner has edited the configuration. That may take weeks, so DSH's
        # notices are dropped, where they would otherwise be kept for a listener.
        _complain(error)
        channel.listen(lambda _: None)
        await asyncio.Event().wait()
    async with _database(config) as db:
        config = await db.write(telegram_access.take_up, config, config_path)
        async with _running(Services(config, dsh, dsh_version, db)) as services:
            channel.listen(services.take_notice)
            channel.send({"ready": True})
            log.info("listening on %s port %d, in DSH %s", config.bind, config.port, dsh_version)
            await _first_of(db.guard_forever(), *(loop() for loop in services.loops))


@asynccontextmanager
async def _database(config: Config) -> AsyncIterator[Database]:
    with _alone(config.state_path), explained(config.state_path), closing(Database(config.state_path)) as db:
        if abandoned := await db.write(receipts.abandon_pending):
            log.warning("%d commands were pending when the last process ended; they are now uncertain", abandoned)
        if reason := (await db.read(ledger.read)).hold_reason:
            log.warning("the recovery hold is set (%s); see `dshm-plugin recovery-status`", reason)
        yield db


@contextmanager
def _alone(state_path: Path) -> Iterator[None]:
    """A second plugin would take the first one's pending commands for the remains of a crash."""
    make_private_directory(state_path.parent)
    lock = filelock.FileLock(f"{state_path}.lock", timeout=PREDECESSOR_WAIT_S, mode=0o600)
    try:
        held = lock.acquire()
    except filelock.Timeout:
        raise OwnerError("already_running", f"The plugin of another DSH is using {state_path}.") from None
    with held:
        yield


@asynccontextmanager
async def _running(services: Services) -> AsyncIterator[Services]:
    try:
        async with listening(services):
            yield services
    finally:
        await services.dispatcher.close()
        await services.spool.close()


async def _first_of(*work: Coroutine[Any, Any, object]) -> None:
    """Runs until one ends, then lets the others clean up."""
    tasks = [asyncio.create_task(each) for each in work]
    try:
        await asyncio.wait(tasks, return_when=asyncio.FIRST_COMPLETED)
    finally:
        for task in tasks:
            task.cancel()
        await asyncio.wait(tasks)
    for task in tasks:
        if not task.cancelled():
            task.result()


async def _until_edited(config_path: Path, loaded: bytes | None) -> None:
    while await asyncio.to_thread(_content, config_path) == loaded:  # noqa: ASYNC110
        await asyncio.sleep(CONFIG_CHECK_S)
    log.info("the configuration has changed")


def _content(path: Path) -> bytes | None:
    with suppress(OSError):
        return path.read_bytes()
    return None


def _complain(error: OwnerError) -> None:
    log.error("cannot start: %s", error)
    print(f"dsh-mobile: {error}", file=sys.stderr, flush=True)
