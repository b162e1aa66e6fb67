"""Takes from a restored database the rights that were taken away since its backup.

It compares states and is told of no single change, so no way of taking rights away can forget to call it.
"""

import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from dshm_plugin.clock import now_ms
from dshm_plugin.rights import Rights
from dshm_plugin.state import ledger, rights_record
from dshm_plugin.state.copies import copies_of
from dshm_plugin.state.rights_record import Damaged, Record


class RightsGuard:
    def __init__(self, state_path: Path) -> None:
        self._copies = copies_of(state_path, rights_record.SUFFIX)
        self._seen: Record | None = None
        self._recorded: Record | None = None

    def has_seen(self, db: sqlite3.Connection) -> bool:
        return _state_of(db) == self._seen

    @contextmanager
    def around(self, db: sqlite3.Connection) -> Iterator[None]:
        """For the inside of a transaction, whose lock keeps the plugin and the owner's commands apart.

        The record is written before the commit, so a crash between the two leaves the narrower rights of both.
        """
        self.enforce(db)
        yield
        if not self.has_seen(db):
            self._record(db, self._read())

    def enforce(self, db: sqlite3.Connection) -> None:
        if not self.has_seen(db):
            found = self._read()
            if record := self._merged(found):
                _take_away(db, record)
            self._record(db, found)

    def _read(self) -> list[Record | None]:
        found = []
        for path in self._copies:
            try:
                found.append(rights_record.read(path))
            except Damaged:
                # A running plugin knows what the file said, and writes it again.
                if self._recorded is None:
                    raise
                found.append(None)
        return found

    def _merged(self, found: list[Record | None]) -> Record | None:
        if not (records := sorted(filter(None, [self._recorded, *found]), key=lambda record: record.serial)):
            return None
        return replace(
            records[-1],
            rights={device: rights for record in records for device, rights in record.rights.items()},
            revoked_at={device: at for record in records for device, at in record.revoked_at.items()},
        )

    def _record(self, db: sqlite3.Connection, found: list[Record | None]) -> None:
        state = _state_of(db)
        before = self._merged(found) or state
        # A phone that this database does not know may be in the next backup that is restored.
        record = replace(state, rights=before.rights | state.rights, revoked_at=before.revoked_at | state.revoked_at)
        serial = before.serial if record == before else max(before.serial + 1, now_ms())
        record = replace(record, serial=serial)
        if any(copy != record for copy in found):
            rights_record.write(self._copies, record)
        self._seen, self._recorded = state, record


def _state_of(db: sqlite3.Connection) -> Record:
    devices = db.execute("SELECT id, rights, revoked_at FROM devices").fetchall()
    grants = db.execute("SELECT access_id FROM relay_grants WHERE device_id IS NULL ORDER BY 1")
    return Record(
        ledger_id=ledger.read(db).ledger_id,
        rights={device: rights for device, rights, revoked_at in devices if revoked_at is None},
        revoked_at={device: revoked_at for device, _, revoked_at in devices if revoked_at is not None},
        offer_hashes=[digest for (digest,) in db.execute("SELECT token_hash FROM offers ORDER BY 1")],
        invitation_access_ids=[access_id for (access_id,) in grants],
    )


def _take_away(db: sqlite3.Connection, record: Record) -> None:
    """Never adds a right, since the record, too, may be the one that is out of date."""
    state = _state_of(db)
    for device, rights in state.rights.items():
        if device in record.revoked_at:
            db.execute("UPDATE devices SET revoked_at = ? WHERE id = ?", (record.revoked_at[device], device))
            db.execute("DELETE FROM relay_grants WHERE device_id = ?", [device])
        elif (recorded := record.rights.get(device, rights)) != rights:
            common = Rights.loads(rights) & Rights.loads(recorded)
            db.execute("UPDATE devices SET rights = ? WHERE id = ?", (common.dumps(), device))
    if record.ledger_id != state.ledger_id:
        # It lists another database's invitations.
        return
    for digest in set(state.offer_hashes) - set(record.offer_hashes):
        db.execute("DELETE FROM offers WHERE token_hash = ?", [digest])
    for access_id in set(state.invitation_access_ids) - set(record.invitation_access_ids):
        db.execute("DELETE FROM relay_grants WHERE access_id = ?", [access_id])
