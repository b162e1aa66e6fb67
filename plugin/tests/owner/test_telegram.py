import json
import subprocess
import sys

import pytest

from dshm_plugin.clock import now_ms
from dshm_plugin.owner import state
from dshm_plugin.telegram import latest, outbox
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
        latest.keep(db, outbox.Topic(GROUP, 2), "b", [Part("Secret")], now_ms(), was_queued=False)
        outbox.pause(db, GROUP, 600_000, now_ms())
    status = direct.does("telegram-status")
    assert (status["outbox"][0]["state"], status["keptForLastOnly"][0]["run"]) == ("other_group", "b")
    assert "Secret" not in json.dumps(status)

    assert direct.does("telegram-off")["erasedUndelivered"] == 1

    assert direct.does("setup-telegram", *options()) == status | {"outbox": [], "keptForLastOnly": []}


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
