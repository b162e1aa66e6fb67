import inspect
import subprocess
import sys
from pathlib import Path

import pytest

import dshm_e2e
from dshm_e2e.core.processes.write_traps import WriteTrap
from dshm_e2e.mobile.dsh.probe import DshTrap
from dshm_e2e.net.recorder.client import Trap
from dshm_e2e.run.chaos import schedule_file
from dshm_e2e.run.chaos.scenario import as_test, as_text
from dshm_e2e.run.chaos.schedule import Schedule
from dshm_e2e.run.chaos.statements import walk

DRAWN = [draw(1, number) for number in range(400) for draw in (Schedule.draw, Schedule.draw_walk)]
RELEASED = Path(__file__).with_name("released")
"""Written by the code of bfb1dd5."""
ALLOWANCE = "    phone.faults.allow_misses()\n"


def schedule(*steps):
    return schedule_file.loads("\n".join(["schedule 1", "route relay", *steps]))


def test_it_is_printed_as_in_the_release():
    assert as_text(schedule_file.load(RELEASED / "long.schedule")) == (RELEASED / "long.txt").read_text()


def test_with_a_fault_of_the_link_it_gains_only_the_line_that_allows_misses():
    before, after = as_text(schedule_file.load(RELEASED / "link.schedule")).split(ALLOWANCE)
    assert before + after == (RELEASED / "link.txt").read_text()
    assert before.endswith('"""\n')


def test_it_allows_misses_if_its_run_had_one():
    assert ALLOWANCE in as_text(schedule("kill-app"), missed=True)


def test_it_calls_only_methods_that_exist():
    classes = {"other": dshm_e2e.Chat, "reply": Trap, "task": dshm_e2e.Task}
    for drawn in DRAWN:
        for statement in walk(drawn.statements()):
            if (name := str(statement.receiver).rstrip("0123456789")) == "trap":
                assert any(hasattr(kind, statement.method) for kind in (Trap, DshTrap, WriteTrap)), drawn
                continue
            assert hasattr(classes.get(name) or getattr(dshm_e2e, name.title()), statement.method), drawn


def test_a_pasted_one_has_no_unused_or_missing_name(tmp_path):
    for number, drawn in enumerate(DRAWN[:200]):
        (tmp_path / f"test_{number}.py").write_text(as_text(drawn))
    subprocess.run(
        [sys.executable, "-m", "ruff", "check", "--isolated", "--select=F", "--no-cache", tmp_path], check=True
    )


def test_it_heals_its_faults_and_ends_its_tasks():
    assert as_text(schedule("send", "send", "airplane", "ask")).splitlines()[-4:] == [
        '        task1.ask("Go on?", "Yes", "No")',
        '    task1.answer_on_desktop("Yes")',
        '    task1.finish("Done")',
        '    task2.finish("Done")',
    ]


@pytest.mark.parametrize("ending", [["heal", "heal"], []])
def test_harm_is_mended_after_the_faults_that_came_later_are_healed(ending):
    assert as_text(schedule("wander 1", "revoke-phone", "airplane", "wander 2", *ending)).splitlines()[-5:] == [
        "    computer.revoke_phone()",
        "    with phone.in_airplane_mode():",
        "        wanderer.wander(2)",
        "    wanderer.pair_again()",
        "    wanderer.end()",
    ]


def test_a_trap_is_told_at_once_what_to_do_and_the_user_still_looks():
    assert as_text(schedule("wander 1", "lose-reply", "wander 2")).splitlines()[-5:-1] == [
        '    trap = network.hold_reply("message")',
        "    trap.lose()",
        "    wanderer.wander(2)",
        "    wanderer.look()",
    ]


def test_every_restore_is_of_one_backup_from_the_start():
    lines = [line.strip() for line in as_text(schedule("wander 1", "restore", "heal", "restore")).splitlines()]
    assert [line for line in lines if "backup" in line or "wander(" in line] == [
        "backup = computer.back_up()",
        "wanderer.wander(1)",
        *["computer.restore(backup)"] * 2,
    ]


@pytest.mark.parametrize(("route", "marks"), [("relay", []), ("direct", [("route", ["direct"])])])
def test_the_test_asks_for_its_fixtures_and_its_route(route, marks):
    test = as_test(f"schedule 1\nroute {route}\nsend other\nunreachable")
    assert list(inspect.signature(test).parameters) == ["phone", "chat", "computer", "network"]
    assert [mark.args for mark in getattr(test, "pytestmark", [])] == marks
