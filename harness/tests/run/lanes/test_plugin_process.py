"""The plugin as a process that the harness manages. These tests hold on every lane: add `--lane compose`."""

import json
import re

import pytest

from dshm_e2e.core import until

DIAL = """
import socket, sys, time
for _ in range(30):
    with socket.socket() as client:
        print(client.connect_ex(("127.0.0.1", int(sys.argv[1]))) == 0)
    time.sleep(0.1)
"""
ROTATE = """
import logging.handlers, pathlib, shutil, sys, time
log, how, mark = pathlib.Path(sys.argv[1]).with_name("plugin.log"), *sys.argv[2:]
shutil.copy(log, log.with_name("saved"))
handler = logging.handlers.RotatingFileHandler(log, backupCount=1)
for number in range(5):
    handler.emit(logging.makeLogRecord({"msg": f"{mark} {number}"}))
    time.sleep(0.2)
    if how == "renamed":
        handler.doRollover()
    elif how == "truncated":
        handler.stream.truncate(0)
    else:
        shutil.copy(log.with_name("saved"), log)
log.with_name("saved").unlink()
"""


@pytest.fixture
def plugin(stack):
    yield stack.services["plugin"]
    stack.heal()


@pytest.fixture
def python(stack, tmp_path):
    def run(script, *arguments):
        (tmp_path / "script.py").write_text(script)
        return stack.plugin.run_python(tmp_path / "script.py", *map(str, arguments))

    return run


@pytest.fixture
def expect_down(stack, plugin, python):
    def expect():
        """For longer than the bridge would need to bring it back."""
        assert set(python(DIAL, stack.plugin.config()["port"]).split()) == {"False"}
        assert plugin.instance() is None

    return expect


@pytest.mark.parametrize("end", ["stop", "kill"])
def test_it_stays_down_while_dsh_goes_on_working(stack, plugin, expect_down, end):
    before, dsh = plugin.instance(), stack.services["dsh"].instance()
    getattr(plugin, end)()

    chat_id = stack.probe.create_chat(stack.workspace_id, "Alone")
    stack.probe.prompt(chat_id, "Hello")
    until("the turn to end", lambda: any(event["type"] == "turn/end" for event in stack.probe.journal(chat_id)))
    stack.probe.retire(chat_id)
    expect_down()

    plugin.start()
    assert plugin.instance() not in (before, None)
    assert stack.services["dsh"].instance() == dsh


@pytest.mark.parametrize("order", [("plugin", "dsh"), ("dsh", "plugin")], ids="-".join)
def test_it_stays_down_while_dsh_restarts(stack, plugin, expect_down, order):
    for part in order:
        stack.services[part].kill()
    stack.services["dsh"].start()
    expect_down()

    plugin.start()
    assert plugin.instance()


def test_started_while_dsh_is_down_it_comes_up_with_dsh(stack, plugin):
    plugin.kill()
    stack.services["dsh"].kill()
    plugin.start()
    stack.services["dsh"].start()
    assert until("a plugin", plugin.instance)


def test_one_that_exits_by_itself_is_restarted_by_the_bridge(stack, plugin, python):
    plugin.kill()
    plugin.start()
    before, config = plugin.instance(), stack.plugin.config()

    edit = "import pathlib, sys; pathlib.Path(sys.argv[1]).with_name('config.json').write_text(sys.argv[2])"
    python(edit, config["statePath"], json.dumps(config))

    until("another plugin", plugin.instance, lambda now: now not in (before, None))
    assert "the configuration has changed" in plugin.log()


@pytest.mark.parametrize("how", ["renamed", "truncated", "restored"])
def test_its_log_keeps_every_line_once(stack, plugin, python, how):
    """The script writes in the plugin's place, and nobody looks at the log meanwhile."""
    stack.wait_until_relayed()
    before = plugin.log()

    plugin.stop()
    python(ROTATE, stack.plugin.config()["statePath"], how, f"a line that was {how}")
    plugin.start()

    log = until("its start in the log", plugin.log, lambda log: log.count("listening") > before.count("listening"))
    assert log.startswith(before)
    new = re.findall(r"(?m): (stopped|listening)|^a line .* (\d)$", log.removeprefix(before))
    assert ["".join(each) for each in new] == ["stopped", *"01234", "listening"]
