"""What outlives a restore: all that took rights away, and the receipts."""

import asyncio
import json
import shutil
import sqlite3
import tempfile
from contextlib import closing, contextmanager
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from quick import quick

from dshm_plugin.clock import DAY_MS, now_ms
from dshm_plugin.devices import offers, registry
from dshm_plugin.errors import ApiError, OwnerError
from dshm_plugin.outcomes.fold import Progress
from dshm_plugin.owner import state
from dshm_plugin.questions import archive
from dshm_plugin.rights import Rights
from dshm_plugin.state import database, ledger, receipts, rights_record
from dshm_plugin.state.connection import connect
from dshm_plugin.state.copies import copies_of
from dshm_plugin.state.database import Database
from dshm_plugin.state.rights_guard import RightsGuard

EVERYTHING, READING = Rights(frozenset("*"), frozenset("*")), Rights(frozenset("*"), frozenset())
SCOPES = [EVERYTHING, READING, *(Rights(frozenset(ids), frozenset(ids[0])) for ids in ("a", "b", "ab"))]


class Computer:
    def __init__(self, directory):
        self.state_path = directory / "plugin" / "state.db"
        self.record = copies_of(self.state_path, rights_record.SUFFIX)

    def do(self, change, *arguments):
        with state.opened(self) as db:
            return change(db, *arguments)

    @contextmanager
    def running(self):
        with closing(Database(self.state_path)) as db:
            yield db

    def pair(self, token="t"):
        return self.do(registry.add, "Phone", token, EVERYTHING)

    def rights(self, token="t"):
        try:
            return self.do(registry.authenticate, token).rights
        except ApiError:
            return None

    def back_up(self):
        return shutil.copytree(self.state_path.parent, tempfile.mkdtemp(dir=self.state_path.parents[1]) + "/copy")

    def restore(self, backup, whole=False):
        if whole:
            shutil.rmtree(self.state_path.parent)
            shutil.copytree(backup, self.state_path.parent)
        else:
            shutil.copy(Path(backup, "state.db"), self.state_path)

    def load(self, dump):
        self.state_path.parent.mkdir(exist_ok=True)
        self.state_path.unlink(missing_ok=True)
        with closing(connect(self.state_path)) as db:
            db.executescript(Path(__file__).with_name(dump).read_text())


@pytest.fixture
def computer(tmp_path):
    return Computer(tmp_path)


def allowed(rights):
    checks = (rights.may_read, rights.may_execute) if rights else ()
    return {(check.__name__, workspace) for check in checks for workspace in "abc" if check(workspace)}


def access_ids(computer):
    return {grant["access_id"] for grant in computer.do(offers.live_grants)}


@settings(quick, max_examples=20)
@given(st.lists(st.tuples(st.sampled_from(["grant"] * 3 + ["revoke", "back up", "restore"]), st.integers(0, 29))))
def test_no_restore_gives_more_than_the_owners_last_word_and_every_grant_holds(tmp_path_factory, steps):
    computer = Computer(tmp_path_factory.mktemp("computer"))
    device, last_word = computer.pair(), EVERYTHING
    backups = [(computer.back_up(), EVERYTHING)]
    now = EVERYTHING
    for step, number in steps:
        if step == "grant" and computer.do(registry.grant, device, SCOPES[number % len(SCOPES)]):
            now = last_word = SCOPES[number % len(SCOPES)]
        elif step == "revoke":
            computer.do(registry.revoke, device)
            now = last_word = None
        elif step == "back up":
            backups.append((computer.back_up(), now))
        elif step == "restore":
            backup, then = backups[number % len(backups)]
            computer.restore(backup, whole=number >= 15)
            now = now and now & then
        assert allowed(computer.rights()) == allowed(now) <= allowed(last_word)


@pytest.mark.parametrize("whole", [False, True])
def test_closed_invitations_and_relay_grants_stay_gone(computer, whole):
    def invite():
        return computer.do(offers.offer_by_relay, EVERYTHING, now_ms() + DAY_MS)

    (used, _), (withdrawn, withdrawn_access), (still_open, _) = invite(), invite(), invite()
    phone = computer.do(offers.redeem, invite()[0], "Lost", "Desk")
    before, backup = access_ids(computer), computer.back_up()
    computer.do(offers.redeem, used, "Phone", "Desk")
    computer.do(offers.withdraw, withdrawn)
    computer.do(registry.revoke, phone["deviceId"])

    computer.restore(backup, whole)

    assert before - access_ids(computer) == {withdrawn_access["accessId"], phone["relayAccess"]["accessId"]}
    for token in used, withdrawn:
        with pytest.raises(ApiError, match="unauthorized"):
            computer.do(offers.redeem, token, "Thief", "Desk")
    computer.do(offers.redeem, still_open, "Phone", "Desk")


def test_a_revocation_outlives_a_backup_that_does_not_know_the_phone(computer):
    computer.pair("other")
    oldest, device = computer.back_up(), computer.pair()
    newer = computer.back_up()
    computer.do(registry.revoke, device)

    for backup in oldest, newer:
        computer.restore(backup, whole=True)
        assert computer.rights() is None


@pytest.mark.parametrize(("before", "after"), [(EVERYTHING, READING), (READING, EVERYTHING)])
def test_a_crash_between_record_and_commit_leaves_the_narrower_rights(computer, before, after):
    computer.do(registry.grant, device := computer.pair(), before)

    with closing(connect(computer.state_path)) as db:
        db.execute("BEGIN IMMEDIATE")
        with RightsGuard(computer.state_path).around(db):
            registry.grant(db, device, after)

    assert computer.rights() == READING


@pytest.mark.parametrize("lagging", [0, 1])
def test_a_copy_that_lags_neither_undoes_a_widening_nor_stays_behind(computer, lagging):
    computer.do(registry.grant, device := computer.pair(), READING)
    old = computer.record[lagging].read_bytes()
    computer.do(registry.grant, device, EVERYTHING)
    computer.record[lagging].write_bytes(old)

    assert computer.rights() == EVERYTHING
    assert computer.record.beside.read_bytes() == computer.record.apart.read_bytes()


@pytest.mark.parametrize("copy", [0, 1])
@pytest.mark.parametrize(
    "damage",
    [lambda _: b"", lambda _: b"\xff\0" * 9, lambda _: b"{}", lambda text: text.replace(b'at": {"', b'at": {"0')],
)
def test_a_damaged_copy_stops_everything_until_it_is_deleted(computer, copy, damage):
    device, path = computer.pair(), computer.record[copy]
    backup = computer.back_up()
    computer.do(registry.revoke, device)
    computer.restore(backup)
    path.write_bytes(damage(path.read_bytes()))

    for start in computer.rights, lambda: Database(computer.state_path):
        with pytest.raises(OwnerError, match=f"rights_record_damaged: {path} .* delete that file"):
            start()
    path.unlink()
    assert computer.rights() is None


def test_a_record_from_a_newer_plugin_is_left_alone(computer):
    computer.pair()
    computer.record.beside.write_text('{"version": 2}')

    with pytest.raises(OwnerError, match="newer_format"):
        computer.rights()


def test_a_change_that_cannot_be_recorded_fails_but_a_home_is_not_needed(computer, monkeypatch, caplog):
    monkeypatch.setenv("HOME", __file__)
    device = computer.pair()
    computer.do(registry.grant, device, READING)
    assert "whole directory" in caplog.text

    def refuse(*_):
        raise OSError(28, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(rights_record, "write_private", refuse)
        with pytest.raises(OwnerError, match="state_unavailable"):
            computer.do(registry.revoke, device)
    assert computer.rights() == READING


async def test_a_running_plugin_mends_a_damaged_record_and_notices_a_restore_beneath_it(computer, monkeypatch):
    monkeypatch.setattr(database, "RIGHTS_CHECK_S", 0)
    device = computer.pair()
    backup = computer.back_up()
    with computer.running() as db:
        computer.record.beside.write_text("damaged")
        await db.write(registry.revoke, device)
        assert device in rights_record.read(computer.record.beside).revoked_at

        with closing(sqlite3.connect(Path(backup, "state.db"))) as old, closing(connect(computer.state_path)) as live:
            old.backup(live)
        assert not await db.read(registry.is_revoked, device)
        guarding = asyncio.create_task(db.guard_forever())
        async with asyncio.timeout(30):
            while not await db.read(registry.is_revoked, device):
                pass
        guarding.cancel()


def command(request_id):
    return receipts.Record("device", request_id, "message", "hash", "work", "chat", 0, 0, 0)


@pytest.mark.parametrize("whole", [False, True])
async def test_forgotten_receipts_come_back_once_there_is_no_hold(computer, whole):
    def statuses():
        return [computer.do(receipts.find, "device", each) for each in ("settled", "done", "cut off")]

    with computer.running() as db:
        await db.write(receipts.admit, command("settled"))
    backup = computer.back_up()
    with computer.running() as db:
        await db.write(receipts.settle, command("settled"), "rejected", {"code": "conflict", "message": "No"})
        await db.write(receipts.admit, command("done"))
        await db.write(receipts.settle, command("done"), "accepted", None)
        for path in copies_of(computer.state_path, ".receipts.jsonl"):
            path.write_bytes(path.read_bytes() + b'\n{"version": 1, "led')
        await db.write(receipts.admit, command("cut off"))
    before = statuses()

    computer.restore(backup, whole)
    with computer.running():
        if not whole:
            assert statuses()[1:] == [None, None]
            computer.do(lambda db: state.release(computer, db))

    assert statuses()[:2] == before[:2]
    assert statuses()[2].status == "uncertain"


async def test_a_new_database_in_the_same_place_inherits_no_receipt_and_no_hold(computer):
    with computer.running() as db:
        await db.write(receipts.admit, command("old"))
    shutil.rmtree(computer.state_path.parent)

    with computer.running() as db:
        assert await db.read(receipts.find, "device", "old") is None
        assert (await db.read(ledger.read)).hold_reason is None


def test_what_format_2_stored_is_protected_from_the_first_start(computer):
    computer.load("format-2-later.sql")
    with computer.running():
        pass

    computer.load("format-2-backup.sql")

    assert [computer.rights(letter * 43) for letter in "kln"] == [EVERYTHING, None, READING]
    with pytest.raises(ApiError, match="unauthorized"):
        computer.do(offers.redeem, "i" * 43, "Thief", "Desk")
    computer.do(lambda db: state.release(computer, db))
    assert len(computer.do(receipts.describe_recent, 20)) == 2


def test_format_2_keeps_its_invitations_checkpoints_and_answers(computer):
    computer.pair()
    computer.load("format-2-backup.sql")
    computer.do(offers.redeem, "i" * 43, "Phone", "Desk")

    computer.load("format-2-later.sql")
    device = computer.do(registry.authenticate, "k" * 43).id
    waiting, failed = (computer.do(receipts.find, device, each).checkpoint for each in ("waiting", "failed"))
    assert json.loads(waiting)["progress"]["awaited"] == json.loads(failed)["progress"]["awaited"] == ["question:c1"]
    assert Progress.loads(waiting) is None, "it is read again, which names the question"
    assert (Progress.loads(failed).status, Progress.loads(failed).waiting_for) == ("failed", None)
    assert [each["askedAt"] for each in computer.do(archive.load, "chat")] == [4102444800000]
