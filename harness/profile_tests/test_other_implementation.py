"""The scenarios judge an implementation that is made from ours, and differs in what a profile describes."""

import json
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

from dshm_e2e.core import sources
from dshm_e2e.phone.apk import build

KILLED = "test_process_kill.py::test_answer_is_announced_after_the_app_is_killed"
HEAD = 'version = 1\nname = "Another"\n'
PLUGIN = """
[plugin]
install = "{command} attach --config {config}"
verbs = ["pair", "remote-pair", "devices", "revoke"]
"""
OWN_PROCESS = """
process = "other_host"
forward_port_setting = "relay.tapPort"
authority_variable = "SSL_CERT_FILE"
"""
APP = """
[app]
package = "org.example.other"
words = { "Answer: {}" = "You chose {}" }

[app.views]
paste_manually.id = "their_pairing_manual"
invitation.id = "org.example.other:id/their_pairing_invitation"
review.id = "their_pairing_preview"
trust_question.prefix = "Trust"
connect.text = "Connect"
chat_list.xpath = "//android.widget.EditText[contains(@resource-id, 'their_chat_search')]"
back_to_list.description = "Chats"
message_input.id = "their_message_input"
send.id = "their_send_message"
send_answer.id = "their_question_submit"
pending_command.id = "their_resolve_pending"

[app.notifications]
chat_tag = "/talk/(.+)"
ongoing = { id = 1, channel = "phone_task_watch_v1", title.en = "Busy", text.en = "Task sent from this phone" }
answer = { id = 2, channel = "results", title.en = "Finished" }
error = { id = 2, channel = "results", title.en = "Task failed" }
question = { id = 2, channel = "attention_alert_v2", title.en = "Response needed" }
"""
APP_CHANGES = {
    r"dev\.dshmobile\.app": "org.example.other",
    r'((?<!android\.)\bR\.id\.|@\+?id/|<item name="(?=\w+" type="id")|<item type="id" name=")': r"\1their_",
    ">Send message<": ">Dispatch<",
    ">Message your computer<": ">Write here<",
    ">Answer: ": ">You chose ",
    ">Answer ready<": ">Finished<",
    ">Waiting for task result<": ">Busy<",
    "answers_alert_v2": "results",
    ":phone-chat:": "/talk/",
}
PLUGIN_CHANGES = {
    "dshm_plugin": "other_host",
    "forward_port": "tap_port",
    r"_PrivateFile\(path, .*?\)": "logging.NullHandler()",
}
WRAPPER = f"""#!/bin/sh
verb=$1; shift
[ "$verb" = attach ] && verb=install
PYTHONPATH=$(dirname "$0") exec {sys.executable} -c 'from other_host.cli import main; main()' "$verb" "$@"
"""


def rewrite(top, changes):
    unused = set(changes)
    for file in (file for file in top.rglob("*") if file.suffix in (".kt", ".xml", ".py", ".mjs", ".pro")):
        text = file.read_text()
        for old, new in changes.items():
            text, count = re.subn(old, new, text)
            unused -= {old} if count else set()
        file.write_text(text)
    assert not unused


@pytest.fixture
def run(tmp_path):
    """With the other plugin. Returns why each scenario was not green, and the run's output."""
    shutil.copytree(sources.package("dshm_plugin"), tmp_path / "other_host", ignore=lambda *_: ["__pycache__"])
    rewrite(tmp_path / "other_host", PLUGIN_CHANGES)
    (tmp_path / "host.sh").write_text(WRAPPER)
    (tmp_path / "host.sh").chmod(0o755)

    def run(profile, scenarios, *arguments):
        (tmp_path / "other.toml").write_text(HEAD + profile, encoding="utf-8-sig", newline="\r\n")
        command = [Path(sys.executable).with_name("dshm-e2e"), "run", "--out=out", "--profile=other.toml"]
        command += ["--plugin-command=./host.sh", *arguments, *(sources.SCENARIOS / each for each in scenarios)]
        env = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
        output = subprocess.run(command, cwd=tmp_path, env=env, stdout=subprocess.PIPE, text=True).stdout
        print(output)
        cases = ElementTree.parse(tmp_path / "out" / "junit.xml").iter("testcase")
        reasons = ["".join(each.get("message") for each in case) for case in cases]
        return [each.removeprefix("Not run: the profile lacks ") for each in reasons], output

    return run


def test_another_app_and_plugin(run, tmp_path):
    android = shutil.copytree(sources.ANDROID, tmp_path / "android")
    rewrite(android / "app" / "src", APP_CHANGES)
    wanted = {
        KILLED: "",
        "test_questions.py::test_question_is_announced_and_answered_on_the_phone": "",
        "test_questions.py::test_skipped_question_lets_the_agent_go_on": 'app.words."Skip"',
        "test_endings.py::test_stopped_task_ends_its_watch_without_an_alert[phone]": "app.views.stop",
    }

    reasons, output = run(APP + PLUGIN + OWN_PROCESS, wanted, f"--apk={build.apk(android)}")

    assert reasons == list(wanted.values())
    facts = json.loads((tmp_path / "out" / "run.json").read_text())["facts"]
    assert facts["Profile"].startswith("Another (other.toml, sha256:")
    assert "org.example.other" in facts["App"]
    assert "host.sh sha256:" in facts["Plugin"]
    assert re.search(r"No crash, no leak +kept \(\d+ checked, 2 excused", output)


def test_another_plugin_with_a_process_of_its_own(run):
    wanted = {
        "test_host_restart.py::test_answer_is_announced_after_the_plugin_is_killed[relay]": "",
        "test_host_restart.py::test_answer_is_announced_after_the_relay_is_killed": "",
        "contract/test_restore.py::test_a_revoked_device_stays_out": "plugin.sqlite",
        "contract/test_openapi.py": "plugin.device_outcomes",
        "contract/test_recovery.py::test_a_hold_stops_new_commands_and_nothing_else": (
            '"recovery-hold" in plugin.verbs'
        ),
    }
    assert run(PLUGIN + OWN_PROCESS, wanted)[0] == list(wanted.values())


def test_a_plugin_of_which_only_the_specification_is_known(run):
    """It is taken to run inside DSH, and the phone takes the direct route."""
    wanted = {
        KILLED: "",
        "test_host_restart.py::test_task_interrupted_by_a_dsh_restart_is_announced_as_failed[SIGKILL]": "",
        "test_host_restart.py::test_answer_is_announced_after_the_plugin_is_killed[direct]": "plugin.process",
        "test_host_restart.py::test_answer_is_announced_after_the_relay_is_killed": "plugin.forward_port_setting",
    }
    assert run(PLUGIN, wanted)[0] == list(wanted.values())


def test_a_wrong_name_of_the_process_is_explained(run):
    [reason], _ = run(PLUGIN + 'process = "dshm_plugin"', ["contract/test_http.py"], "-x")
    assert "DSH started no process of the profile's name. Correct plugin.process" in reason
