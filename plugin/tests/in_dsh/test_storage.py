"""A disk or database that fails gives an error or the hold. It never lets a command run twice."""

import json
import resource
import shutil
import sqlite3
from contextlib import closing, contextmanager

import pytest
from live_plugin import error_of, new_id

from dshm_e2e.core.waiting import until

UNAVAILABLE, ON_HOLD = (503, "unavailable"), (503, "recovery_hold")


@contextmanager
def disk_full(host):
    """Every write of the plugin to a file fails, which takes no privilege to arrange."""
    plugin = host.process()
    usual = plugin.rlimit(resource.RLIMIT_FSIZE)
    plugin.rlimit(resource.RLIMIT_FSIZE, (0, usual[1]))
    try:
        yield
    finally:
        plugin.rlimit(resource.RLIMIT_FSIZE, usual)


@contextmanager
def database_locked(host):
    with closing(sqlite3.connect(host.config.state_path, timeout=30, isolation_level=None)) as db:
        db.execute("BEGIN EXCLUSIVE")
        yield


@pytest.fixture
def database(host):
    """The path of a database that the test may ruin."""
    with host.configured(statePath=f"{new_id()}.db"):
        yield host.config.state_path


def back_up(database):
    with closing(sqlite3.connect(database)) as source, closing(sqlite3.connect(f"{database}.backup")) as backup:
        source.backup(backup)
    return f"{database}.backup"


def send(phone, chat, request_id, text):
    return phone.post(f"/sessions/{chat}/messages", requestId=request_id, text=text)


@pytest.mark.parametrize("fault", [disk_full, database_locked])
def test_a_command_that_cannot_be_recorded_is_not_run_and_can_be_sent_again(host, phone, chat, fault):
    earlier, request_id = phone.send(chat, "Earlier"), new_id()
    upload_id = phone.upload(chat, b"kept").json()["uploadId"]
    message = {"requestId": request_id, "text": "Once", "uploadIds": [upload_id]}

    with fault(host):
        assert error_of(phone.post(f"/sessions/{chat}/messages", **message)) == UNAVAILABLE
        assert phone.get(f"/commands/{request_id}").status_code == 404
        assert send(phone, chat, earlier, "Earlier").json()["status"] == "accepted"
        phone.outcome(chat, earlier, "completed")
    assert host.prompts(chat) == ["Earlier"]

    assert phone.command(f"/sessions/{chat}/messages", **message)["status"] == "accepted"
    assert host.prompts(chat) == ["Earlier", "Once"]


@pytest.mark.parametrize("fault", [disk_full, database_locked])
def test_a_receipt_that_cannot_be_stored_yet_settles_later(host, phone, chat, fault):
    request_id = new_id()
    host.probe.hold("prompt")
    assert send(phone, chat, request_id, "Once").json()["status"] == "pending"

    with fault(host):
        host.probe.heal()
        phone.outcome(chat, request_id, "completed")
        # Writes are served in order, so this refusal comes after the receipt's own first failure.
        assert error_of(send(phone, chat, new_id(), "Refused")) == UNAVAILABLE
        assert send(phone, chat, request_id, "Once").json()["status"] == "pending"

    assert phone.settled(request_id)["status"] == "accepted"
    assert host.prompts(chat) == ["Once"]


def test_an_upload_to_a_full_disk_is_refused_and_leaves_nothing(host, phone, chat):
    with disk_full(host):
        assert error_of(phone.upload(chat, b"x")) == UNAVAILABLE

    until("no staged file", lambda: not list(host.directory.glob("dshm-uploads-*")))


def test_a_restored_backup_holds_new_commands_until_the_owner_releases_them(host, database, chat):
    phone = host.phone()
    remembered = phone.send(chat, "Remembered")
    backup = back_up(database)
    forgotten = phone.send(chat, "Forgotten")
    prompts = host.probe.counts()["prompt"]

    with host.plugin_stopped():
        shutil.copy(backup, database)

    assert error_of(send(phone, chat, forgotten, "Forgotten")) == ON_HOLD
    assert phone.get(f"/commands/{forgotten}").status_code == 404
    assert send(phone, chat, remembered, "Remembered").json()["status"] == "accepted"
    assert phone.upload(chat, b"x").status_code == 201
    phone.outcome(chat, remembered, "completed")
    assert json.loads(host.cli("recovery-status").stdout)["holdReason"] == "rollback"
    host.restart_plugin()
    assert error_of(send(phone, chat, new_id(), "New")) == ON_HOLD

    assert json.loads(host.cli("recovery-release", "--new-epoch").stdout)["epoch"] == 2
    assert send(phone, chat, forgotten, "Forgotten").json()["status"] == "accepted"
    assert host.probe.counts()["prompt"] == prompts
    phone.send(chat, "New")
    assert host.prompts(chat) == ["Remembered", "Forgotten", "New"]


def test_damaged_receipts_give_an_error_and_not_a_second_run(host, database, chat):
    phone = host.phone()
    request_id = phone.send(chat, "Once")

    with host.plugin_stopped():
        with closing(sqlite3.connect(database)) as db:
            query = "SELECT rootpage, page_size FROM sqlite_master, pragma_page_size WHERE name LIKE '%index_commands%'"
            page, size = db.execute(query).fetchone()
        with database.open("r+b") as file:
            file.seek((page - 1) * size)
            file.write(bytes(size))

    assert error_of(send(phone, chat, request_id, "Once")) == (500, "internal_error")
    assert error_of(send(phone, chat, new_id(), "New")) == (500, "internal_error")
    assert host.prompts(chat) == ["Once"]


def test_a_file_that_is_no_database_is_kept_and_its_successor_begins_on_hold(host, database, chat):
    with host.plugin_stopped():
        database.write_bytes(b"not a database" * 100)
        with host.logging("state_corrupt"):
            host.dsh.process.resume()
        assert "restore a backup" in host.cli("devices").stderr
        assert database.read_bytes() == b"not a database" * 100
        database.unlink()

    assert error_of(send(host.phone(), chat, new_id(), "New")) == ON_HOLD
    assert json.loads(host.cli("recovery-status").stdout)["holdReason"] == "ledger_replaced"
