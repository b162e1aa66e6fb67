import json
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing, contextmanager

import pytest

from dshm_plugin.clock import now_ms
from dshm_plugin.owner import state
from dshm_plugin.state import receipts, telegram_access
from dshm_plugin.telegram import latest, notes, outbox, unsent, watches, withdrawals
from dshm_plugin.telegram.parts import Part

TOKEN = "7000000001:" + "t" * 35
GROUP = -1001234567890
USUAL = {"--token": TOKEN, "--group": GROUP, "--user": 7, "--workspaces": "all", "--api-url": "http://127.0.0.1:9"}


def options(**changes):
    given = USUAL | {f"--{name.replace('_', '-')}": value for name, value in changes.items()}
    return [word for name, value in given.items() if value is not None for word in (name, value)]


def test_it_is_off_until_it_is_set_up_and_the_rest_of_the_configuration_stays(direct):
    before = json.loads(direct.config_path.read_text())
    assert direct.does("telegram-status")["enabled"] is False
    assert direct.is_refused("telegram-check") == "telegram_off"

    status, output, errors = direct.run("setup-telegram", *options())

    assert (status, json.loads(output)["groupId"], TOKEN in output + errors + repr(direct.config)) == (0, GROUP, False)
    assert direct.config_path.stat().st_mode & 0o777 == 0o600
    direct.does("telegram-off")
    assert json.loads(direct.config_path.read_text()) == before


@pytest.mark.parametrize(
    ("link", "topic"),
    [("https://t.me/c/1234567890/5", 5), (" T.me/c/1234567890/5/77?single\r\n", 5), ("https://t.me/c/1234567890/1", 0)],
)
def test_a_topics_link_and_a_token_work_as_they_are_pasted(direct, monkeypatch, link, topic):
    monkeypatch.setenv("DSHM_TELEGRAM_TOKEN", f" {TOKEN}\r\n")

    direct.does("setup-telegram", *options(token=None, group=link, copy_phone_answers=link))

    settings = direct.config.telegram
    assert (settings.bot_token, settings.group_id, settings.phone_answers_topic) == (TOKEN, GROUP, topic)


@pytest.mark.parametrize(
    ("changes", "code"),
    [
        ({"token": "t" * 35}, "invalid_config"),
        ({"token": None}, "invalid_arguments"),
        ({"group": "1234567890"}, "invalid_arguments"),
        ({"user": "@ann"}, "invalid_arguments"),
        *(({"user": shared}, "invalid_arguments") for shared in (1087968824, 136817688, 777000, 1271266957)),
        ({"copy_phone_answers": "https://t.me/c/1234567890"}, "invalid_arguments"),
        ({"workspaces": "shop"}, "invalid_scope"),
        ({"api_url": "http://bots.example"}, "invalid_config"),
        ({"ca": "missing.pem"}, "invalid_certificate"),
    ],
)
def test_a_mistake_changes_nothing(direct, monkeypatch, changes, code):
    monkeypatch.delenv("DSHM_TELEGRAM_TOKEN", raising=False)
    before = direct.config_path.read_bytes()

    assert direct.is_refused("setup-telegram", *options(**changes)) == code
    assert direct.config_path.read_bytes() == before


def test_a_section_that_names_an_unknown_workspace_is_refused_and_can_be_replaced(direct):
    direct.does("setup-telegram", *options())
    direct.config_path.write_text(direct.config_path.read_text().replace('"all"', '["*"]'))
    assert direct.is_refused("verify-config") == "invalid_config"

    direct.does("setup-telegram", *options())

    assert direct.does("verify-config")["valid"]


def test_a_section_edited_on_windows_works(direct):
    direct.does("setup-telegram", *options())
    typed = direct.config_path.read_text().replace('"all"', '" All"').replace(str(GROUP), f'"{GROUP}"')
    direct.config_path.write_text(typed, encoding="utf-8-sig", newline="\r\n")

    assert (direct.config.telegram.rights.may_execute("any"), direct.config.telegram.group_id) == (True, GROUP)


def test_turning_it_off_erases_the_answers_and_keeps_a_pause(direct):
    direct.does("setup-telegram", *options())
    with state.opened(direct.config) as db:
        outbox.add(db, outbox.Topic(-5, 2), "a", "answer", [Part("Secret")], now_ms())
        unsent.keep(db, outbox.Topic(GROUP, 2), "b", [Part("Secret")], now_ms(), wants_room=True)
        outbox.pause(db, GROUP, 600_000, now_ms())
    status = direct.does("telegram-status")
    assert (status["outbox"][0]["state"], status["keptForLastOnly"][0]["run"]) == ("other_group", "b")
    assert "Secret" not in json.dumps(status)

    assert direct.does("telegram-off")["erasedUndelivered"] == 2

    assert direct.does("setup-telegram", *options()) == status | {"outbox": [], "keptForLastOnly": []}


def edit(owner, change):
    document = json.loads(owner.config_path.read_text())
    change(document)
    owner.config_path.write_text(json.dumps(document))


def start_plugin(owner):
    """What it does to the stored state as it starts. Returns since when each user is allowed."""
    config = owner.config
    with state.opened(config) as db:
        config = telegram_access.take_up(db, config, owner.config_path)
        if config.telegram:
            withdrawals.apply(db, config, config.telegram, now_ms())
    return telegram_access.read(config.state_path).allowed_since


@contextmanager
def restored_afterwards(owner):
    with closing(sqlite3.connect(":memory:")) as backup:
        with closing(sqlite3.connect(owner.config.state_path)) as db:
            db.backup(backup)
        yield
        with closing(sqlite3.connect(owner.config.state_path)) as db:
            backup.backup(db)


def store_run(db, thread_id, device_id, workspace_id):
    """Puts it wherever a run can be, and returns its id."""
    topic, run_id = outbox.Topic(GROUP, thread_id), receipts.rpc_id(device_id, str(thread_id))
    receipts.admit(db, record := receipts.Record(device_id, str(thread_id), "message", "", workspace_id, "s", 0, 0, 0))
    watches.bind(db, topic, watches.Binding(workspace_id, "s", 1))
    watches.begin(db, record, topic)
    outbox.add(db, topic, run_id, "answer", [Part("Secret")], now_ms())
    unsent.keep(db, topic, run_id, [Part("Secret")], now_ms(), wants_room=True)
    latest.keep(db, topic, run_id, [Part("Secret")], now_ms())
    return run_id


def test_a_configuration_with_a_shared_id_opens_and_allows_nobody_by_it(direct):
    direct.does("setup-telegram", *options())
    edit(direct, lambda document: document["telegram"]["allowedUsers"].append(1087968824))

    assert direct.does("verify-config")["valid"]
    assert set(start_plugin(direct)) == {7}
    assert direct.is_refused("telegram-check") == "telegram_user"


def test_a_user_counts_from_the_last_time_that_they_became_allowed(direct):
    direct.does("setup-telegram", *options(), "--user", 8)
    first = start_plugin(direct)
    assert first[7] <= now_ms() // 1000 * 1000
    with restored_afterwards(direct):
        direct.does("setup-telegram", *options())
    assert start_plugin(direct) == {7: first[7]}

    edit(direct, lambda document: document["telegram"]["allowedUsers"].append(8))
    second = start_plugin(direct)
    assert second[7] == first[7] < second[8]

    direct.does("setup-telegram", *options())
    edit(direct, lambda document: document.pop("telegram"))
    direct.does("setup-telegram", *options())
    assert start_plugin(direct)[7] > second[8]


@pytest.mark.parametrize("content", [None, "{", '{"allowedSince": 1}'])
def test_without_its_file_a_user_counts_from_the_configurations_last_change(direct, content):
    direct.does("setup-telegram", *options())
    before = start_plugin(direct)
    for path in telegram_access.paths_of(direct.config.state_path):
        path.write_text(content) if content else path.unlink()

    assert start_plugin(direct) == before


@pytest.mark.parametrize(
    ("command", "stays_on"),
    [(["telegram-off"], False), (["setup-telegram", *options(user=8)], False), (["setup-telegram", *options()], True)],
)
def test_a_restore_of_the_whole_directory_brings_back_no_older_settings(direct, tmp_path, command, stays_on):
    direct.does("setup-telegram", *options())
    backup = shutil.copytree(direct.config_path.parent, tmp_path / "backup")
    direct.does(*command)
    telegram_access.note_settled(direct.config.state_path, "a")
    shutil.copytree(backup, direct.config_path.parent, dirs_exist_ok=True)

    for _ in range(2):
        assert (bool(start_plugin(direct)), direct.does("telegram-status")["enabled"]) == (stays_on, stays_on)

    restored = direct.config_path.read_bytes()
    assert direct.does("setup-telegram", *options())["enabled"]
    assert (set(start_plugin(direct)), direct.config_path.read_bytes() == restored) == ({7}, stays_on)


def test_a_restore_brings_back_nothing_that_turning_it_off_erased(direct):
    direct.does("setup-telegram", *options())
    with state.opened(direct.config) as db:
        store_run(db, 2, "telegram", "work")
        notes.tell(db, outbox.Topic(GROUP, 2), "Hello", 0)
    with restored_afterwards(direct):
        direct.does("telegram-off")
        direct.does("setup-telegram", *options())

    start_plugin(direct)

    with state.opened(direct.config) as db:
        tables = [name for (name,) in db.execute("SELECT name FROM sqlite_schema WHERE name GLOB 'telegram_*'")]
        assert [each for each in tables if db.execute(f"SELECT 1 FROM {each}").fetchone()] == ["telegram_erasure"]
        store_run(db, 3, "telegram", "work")
    start_plugin(direct)
    assert len(direct.does("telegram-status")["outbox"]) == 1


@pytest.mark.parametrize(("scope", "offered"), [("site", ["site", "shop"]), ("all", ["site"])])
def test_answers_of_a_withdrawn_workspace_and_withdrawn_copies_stay_away_after_a_restore(direct, scope, offered):
    folders = [{"id": each, "name": each, "path": each} for each in offered]
    edit(direct, lambda document: document.update(workspaceSource=None, workspaces=folders))
    with state.opened(direct.config) as db:
        kept, withheld = store_run(db, 2, "telegram", "site"), store_run(db, 3, "telegram", "shop")
        store_run(db, 4, "phone", "site")
    with restored_afterwards(direct):
        direct.does("setup-telegram", *options(workspaces=scope))
        start_plugin(direct)

    start_plugin(direct)

    with state.opened(direct.config) as db:
        for table in withdrawals.TABLES:
            assert [run_id for (run_id,) in db.execute(f"SELECT run_id FROM {table}")] == [kept]
        assert not any(each.is_copy for each in watches.unfinished(db))
        said = [text for (text,) in db.execute("SELECT text FROM telegram_notes")]
        assert said == [f"Run {withheld[:8]} {withdrawals.WITHHELD}"]


@pytest.mark.parametrize("is_on", [False, True])
def test_the_libraries_are_loaded_only_when_it_is_on(direct, is_on):
    if is_on:
        direct.does("setup-telegram", *options())
    program = """if True:
        import pathlib, sys
        from dshm_plugin import config, host
        loaded = config.load(pathlib.Path(sys.argv[1]))
        host.Services(loaded, None, "", None)
        print(len({"telegram", "httpx", "markdown_it", "dshm_plugin.telegram"} & set(sys.modules)))"""

    assert subprocess.check_output([sys.executable, "-c", program, direct.config_path]).strip() == (
        b"4" if is_on else b"0"
    )
