"""What the Telegram channel must still know after the database has been restored, in a file beside it.

Every change is made within a transaction, whose lock keeps the plugin and the owner's commands apart.
"""

import json
import logging
import sqlite3
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from pydantic import BaseModel, ConfigDict
from pydantic.alias_generators import to_camel

from dshm_plugin.clock import now_ms
from dshm_plugin.config import Config, Telegram
from dshm_plugin.errors import OwnerError
from dshm_plugin.private_files import write_private

FORMAT_VERSION = 1
# Only what is unconfirmed comes again, and one reply has at most 100 updates.
HANDLED_KEPT = 300
SETTLED_KEPT = 1000
# Not the pauses, which are Telegram's to end.
ERASED_TABLES = ("outbox", "unsent", "latest", "notes", "watches", "announced", "topics")

log = logging.getLogger(__name__)


class Access(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, frozen=True, defer_build=True)

    version: Literal[1] = 1
    channel: str | None = None
    """The bot and the group, unless Telegram is off."""
    allowed_since: dict[int, int] = {}
    """For each user, since when they have been allowed in this channel without a break."""
    erased_at: int = 0
    handled: list[str] = []
    """The latest messages that were run or answered."""
    settled: list[str] = []
    """The latest runs whose answers were delivered or deleted."""

    def describes(self, settings: Telegram | None) -> bool:
        return (self.channel, set(self.allowed_since)) == (_channel(settings), settings.people if settings else set())


def path_of(state_path: Path) -> Path:
    return state_path.with_name(f"{state_path.name}.telegram.json")


def read(state_path: Path) -> Access | None:
    """None if it is missing or damaged."""
    path = path_of(state_path)
    try:
        document = json.loads(path.read_bytes())
        match document:
            case {"version": int(version)} if version > FORMAT_VERSION:
                message = f"{path} has format {version}, from a newer plugin. Upgrade dshm-plugin."
                raise OwnerError("newer_format", message)
        return Access.model_validate(document)
    except FileNotFoundError:
        return None
    except (OSError, ValueError):
        log.warning("%s cannot be read; what was written before the configuration last changed will not run", path)
        return None


def take_up(db: sqlite3.Connection, config: Config, config_path: Path) -> None:
    """Notes whom the configuration allows. Whoever is new in it counts from the file's last change."""
    repeat_erasure(db, config.state_path)
    access, settings = read(config.state_path) or Access(), config.telegram
    if access.describes(settings):
        return
    # A file that was moved into place keeps its old time of modification.
    status = config_path.stat()
    changed_at = min(now_ms(), round(1000 * max(status.st_mtime, status.st_ctime)))
    before = access.allowed_since if access.channel == _channel(settings) else {}
    since = {user: before.get(user, changed_at) for user in (settings.people if settings else ())}
    _write(config.state_path, access.model_copy(update={"channel": _channel(settings), "allowed_since": since}))


def turn_off(db: sqlite3.Connection, state_path: Path) -> None:
    access = read(state_path) or Access()
    erased_at = max(now_ms(), access.erased_at + 1, _erased_at(db) + 1)
    _write(state_path, access.model_copy(update={"channel": None, "allowed_since": {}, "erased_at": erased_at}))
    repeat_erasure(db, state_path)


def repeat_erasure(db: sqlite3.Connection, state_path: Path) -> None:
    """Erases the channel's data from a database that has not seen the latest `telegram-off`."""
    if (access := read(state_path)) and access.erased_at > _erased_at(db):
        for table in ERASED_TABLES:
            db.execute(f"DELETE FROM telegram_{table}")
        db.execute("UPDATE telegram_erasure SET erased_at = ?", [access.erased_at])


def note_handled(_: sqlite3.Connection, state_path: Path, known: Access, keys: Sequence[str]) -> None:
    """`known` stands in for a file that has gone."""
    access = read(state_path) or known
    _write(state_path, access.model_copy(update={"handled": [*access.handled, *keys][-HANDLED_KEPT:]}))


def note_settled(state_path: Path, run_id: str) -> None:
    """Without it the answer would at worst come again after a restore, which is no reason to fail its delivery."""
    with suppress(OwnerError):
        if access := read(state_path):
            _write(state_path, access.model_copy(update={"settled": [*access.settled, run_id][-SETTLED_KEPT:]}))


def _channel(settings: Telegram | None) -> str | None:
    return f"{settings.bot_token.partition(':')[0]}/{settings.group_id}" if settings else None


def _erased_at(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT erased_at FROM telegram_erasure").fetchone()[0])


def _write(state_path: Path, access: Access) -> None:
    path = path_of(state_path)
    try:
        write_private(path, access.model_dump_json(by_alias=True).encode())
    except OSError as error:
        raise OwnerError("state_unavailable", f"{path}: {error.strerror}. Check that the disk has room.") from None
