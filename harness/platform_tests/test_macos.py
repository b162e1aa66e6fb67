"""The harness takes the ways that it takes on macOS. Only the system's name is pretended, so no Mac is tested."""

import os
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

from dshm_e2e.core import sources

# DSH's package must still find its program for Linux.
PRETENCE = """
import platform, sys

def for_the_harness(pretended, real):
    return lambda: pretended if sys._getframemodulename(1).startswith("dshm_e2e") else real

platform.system = for_the_harness("Darwin", platform.system())
platform.machine = for_the_harness("arm64", platform.machine())
"""
WANTED = {
    "test_process_kill.py::test_answer_is_announced_after_the_app_is_killed": "",
    "test_unsent_work.py::test_draft_keeps_its_attachment_when_the_app_is_killed": "",
    "test_computer_sleep.py::test_prompt_in_flight_runs_once": "Not run: moving the computer's clocks",
    "test_held_writes.py::test_app_killed_just_after_it_saves_its_watch_keeps_the_draft": "Not run: holding a write",
    "test_power_loss.py::test_alert_is_not_repeated_after_the_phone_loses_power": "Not run: a disk of its own",
    "contract/test_hostile.py::test_oversized_and_deep_requests_are_refused_in_bounded_memory": (
        "Not run: reading a process's peak memory"
    ),
}


def test_a_scenario_passes_or_says_that_it_needs_linux(tmp_path):
    (tmp_path / "sitecustomize.py").write_text(PRETENCE)
    env = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    command = [Path(sys.executable).with_name("dshm-e2e"), "run", "--out=out"]

    done = subprocess.run(
        [*command, *(sources.SCENARIOS / each for each in WANTED)],
        cwd=tmp_path,
        env=env | {"PYTHONPATH": str(tmp_path)},
    )

    cases = ElementTree.parse(tmp_path / "out" / "junit.xml").iter("testcase")
    reasons = {case.get("name"): "".join(each.get("message") for each in case) for case in cases}
    assert {name: reason.partition(" needs Linux. Use")[0] for name, reason in reasons.items()} == {
        test.partition("::")[2]: reason for test, reason in WANTED.items()
    }
    assert done.returncode == 0
