"""The file that says who has which rights now, whatever a restored database says."""

import hashlib
import json
import logging
import os
from dataclasses import asdict, dataclass, field
from pathlib import Path

from dshm_plugin.errors import OwnerError
from dshm_plugin.private_files import write_private
from dshm_plugin.state.copies import Copies

FORMAT_VERSION = 1
SUFFIX = ".rights.json"

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Record:
    """It lists the open invitations and not the closed ones, since the database keeps no trace of those."""

    ledger_id: str
    rights: dict[str, str]
    revoked_at: dict[str, int]
    offer_hashes: list[str]
    invitation_access_ids: list[str]
    # Of two copies, the one with the higher number is the newer.
    serial: int = field(default=0, compare=False)


class Damaged(OwnerError):
    def __init__(self, path: Path) -> None:
        super().__init__(
            "rights_record_damaged",
            f"{path} cannot be read, so a revoked phone might get in. Stop DSH, delete that file, "
            "and check `dshm-plugin devices` before you start DSH again.",
        )


def read(path: Path) -> Record | None:
    """None if there is none."""
    try:
        stored = json.loads(path.read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        return None
    except (OSError, ValueError, RecursionError):
        # A home directory that this user may not enter holds no copy.
        if not os.path.lexists(path):
            return None
        raise Damaged(path) from None
    match stored:
        case {"version": int(version)} if version > FORMAT_VERSION:
            raise OwnerError("newer_format", f"{path} has format {version}, from a newer plugin. Upgrade dshm-plugin.")
        case {"version": 1, "record": content, "sha256": digest} if digest == _digest(content):
            return Record(**content)
    raise Damaged(path)


def write(copies: Copies, record: Record) -> None:
    content = asdict(record)
    document = json.dumps({"version": FORMAT_VERSION, "record": content, "sha256": _digest(content)}).encode()
    try:
        write_private(copies.beside, document)
    except OSError as error:
        message = f"{copies.beside}: {error.strerror}. Check that the disk has room; no rights were changed."
        raise OwnerError("state_unavailable", message) from None
    try:
        write_private(copies.apart, document)
    except OSError as error:
        # A service's account may have no home, and must still be able to revoke a phone.
        log.warning("%s: %s. A restore of the whole directory would undo revocations.", copies.apart, error.strerror)


def _digest(content: object) -> str:
    return hashlib.sha256(json.dumps(content, sort_keys=True).encode()).hexdigest()
