"""The scripted model, the probe and the reading of journals, against the real DSH."""

import pytest

from dshm_e2e.core import Mistake, until
from dshm_e2e.core.processes import Sandbox
from dshm_e2e.mobile.dsh.journal import read_prompts
from dshm_e2e.mobile.dsh.launch import LocalDsh
from dshm_e2e.mobile.dsh.script import Script


@pytest.fixture(scope="module")
def dsh():
    with Sandbox() as sandbox:
        dsh = LocalDsh(sandbox)
        dsh.start()
        yield dsh


@pytest.fixture
def chat_id(dsh):
    return dsh.probe.create_chat(dsh.probe.create_workspace("Work"), "Chat")


def prompt(dsh, chat_id):
    script = Script(dsh.model)
    dsh.probe.prompt(chat_id, script.marked("Do it"))
    return script


def expect(dsh, chat_id, states):
    until(
        f"the states {states}",
        lambda: [prompt.state for prompt in read_prompts(chat_id, dsh.probe.journal(chat_id)).values()],
        lambda seen: seen == states,
    )


@pytest.mark.parametrize(
    ("play", "state"),
    [
        (lambda script: script.say("Working"), "running"),
        (lambda script: (script.call("read", {"file_path": "none"}), script.finish("Done")), "completed"),
        (lambda script: script.fail("No"), "failed"),
        (lambda script: (script.say("Working"), script.fail("No")), "failed"),
        (lambda script: script.run_out_of_tokens("Half"), "failed"),
        (lambda script: script.ask("Colour?", "Red"), "waiting"),
        (lambda script: script.ask_approval(), "waiting"),
    ],
)
def test_each_move_leaves_its_state_in_the_journal(dsh, chat_id, play, state):
    play(prompt(dsh, chat_id))
    expect(dsh, chat_id, [state])


@pytest.mark.parametrize(("preset", "tool"), [("ptc", "ask_user_question"), ("standard", "reed")])
def test_a_tool_that_the_chat_lacks_is_the_authors_mistake(dsh, preset, tool):
    workspace_id = dsh.probe.create_workspace("Work")
    script = prompt(dsh, dsh.probe.controller("create", workspaceId=workspace_id, agentPreset=preset)["sessionId"])
    until("the model to be asked", script.times_asked)
    with pytest.raises(Mistake, match=f"no tool called '{tool}'"):
        script.call(tool, {})


def test_the_prompt_after_a_failed_one_follows_its_own_script(dsh, chat_id):
    prompt(dsh, chat_id).fail("No")
    expect(dsh, chat_id, ["failed"])
    prompt(dsh, chat_id).finish("Yes")
    expect(dsh, chat_id, ["failed", "completed"])


def test_retiring_a_chat_stops_its_turn(dsh, chat_id):
    prompt(dsh, chat_id)
    expect(dsh, chat_id, ["running"])
    dsh.probe.retire(chat_id)
    expect(dsh, chat_id, ["stopped"])
