"""What the Telegram channel must still know after the database has been restored, in a file with two copies.

Every change is made within a transaction, whose lock keeps the plugin and the owner's commands apart.
"""

import hashlib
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
from dshm_plugin.state.copies import Copies, copies_of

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
    revision: int = 0
    grants: str | None = None
    """The digest of the settings in force."""
    refused: str | None = None
    """The digest of settings that a restore brought back."""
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


def paths_of(state_path: Path) -> Copies:
    return copies_of(state_path, ".telegram.json")


def read(state_path: Path) -> Access | None:
    """The newer copy, or None if both are missing or damaged."""
    return max(filter(None, map(_read, paths_of(state_path))), key=lambda each: each.revision, default=None)


def take_up(db: sqlite3.Connection, config: Config, config_path: Path, *, is_confirmed: bool = False) -> Config:
    """Notes whom the configuration allows. Whoever is new in it counts from the file's last change.

    Returns it without Telegram if a restore of its directory has brought back other settings than the latest.
    """
    repeat_erasure(db, config.state_path)
    access, grants = read(config.state_path) or Access(), _grants(config)
    beside = _read(paths_of(config.state_path).beside) or Access()
    was_restored = beside.revision < access.revision and grants != access.grants
    refused = grants if not is_confirmed and (was_restored or grants == access.refused) else None
    if refused:
        log.warning("a restore has brought back older Telegram settings; it is off until `dshm-plugin setup-telegram`")
        config = config.model_copy(update={"telegram": None})
    settings = config.telegram
    # A file that was moved into place keeps its old time of modification.
    status = config_path.stat()
    changed_at = min(now_ms(), round(1000 * max(status.st_mtime, status.st_ctime)))
    before = access.allowed_since if access.channel == _channel(settings) else {}
    since = {user: before.get(user, changed_at) for user in (settings.people if settings else ())}
    changes = {"channel": _channel(settings), "allowed_since": since, "grants": _grants(config), "refused": refused}
    if (after := access.model_copy(update=changes)) != beside:
        _write(config.state_path, after)
    return config


def is_refused(config: Config) -> bool:
    access = read(config.state_path)
    return access is not None and access.refused is not None and access.refused == _grants(config)


def turn_off(db: sqlite3.Connection, state_path: Path) -> None:
    access = read(state_path) or Access()
    erased_at = max(now_ms(), access.erased_at + 1, _erased_at(db) + 1)
    changes: dict[str, object] = {"grants": None, "channel": None, "allowed_since": {}, "erased_at": erased_at}
    _write(state_path, access.model_copy(update=changes))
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


def _grants(config: Config) -> str | None:
    """A digest of all that decides what Telegram may do."""
    if config.telegram is None:
        return None
    return hashlib.sha256(config.model_dump_json(include={"telegram", "workspaces"}).encode()).hexdigest()


def _read(path: Path) -> Access | None:
    try:
        document = json.loads(path.read_bytes())
        match document:
            case {"version": int(version)} if version > FORMAT_VERSION:
                message = f"{path} has format {version}, from a newer plugin. Upgrade dshm-plugin."
                raise OwnerError("newer_format", message)
        return Access.model_validate(document)
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError):
        log.warning("%s cannot be read", path)
        return None


def _write(state_path: Path, access: Access) -> None:
    """The copy beside the database comes first, so that only a restore leaves it behind the other."""
    beside, apart = paths_of(state_path)
    content = access.model_copy(update={"revision": access.revision + 1}).model_dump_json(by_alias=True).encode()
    try:
        write_private(beside, content)
    except OSError as error:
        raise OwnerError("state_unavailable", f"{beside}: {error.strerror}. Check that the disk has room.") from None
    try:
        write_private(apart, content)
    except OSError as error:
        log.warning("%s cannot be written: %s", apart, error.strerror)
