import ast
import subprocess
import sys
from collections import Counter

import pytest

from dshm_e2e import Chat, Computer, Network, Phone, Task
from dshm_e2e.core.errors import Broken
from dshm_e2e.net.recorder.client import Trap
from dshm_e2e.run.chaos import schedule_file
from dshm_e2e.run.chaos.moves import MOVES
from dshm_e2e.run.chaos.schedule import Schedule, Step, module
from dshm_e2e.run.chaos.shrink import shrink

DRAWN = [Schedule.draw(1, number) for number in range(400)]
CLASSES = {"phone": Phone, "chat": Chat, "other": Chat, "computer": Computer, "network": Network, "reply": Trap}


def schedule(*steps, route="relay"):
    return schedule_file.loads("\n".join(["schedule 1", f"route {route}", *steps]))


def test_a_seed_fixes_the_schedules():
    assert [Schedule.draw(1, number) for number in range(20)] == DRAWN[:20]
    assert [Schedule.draw(2, number) for number in range(20)] != DRAWN[:20]


def test_every_move_is_drawn():
    assert set(Counter(step.move for drawn in DRAWN for step in drawn.steps)) == set(MOVES)


def test_a_scenario_uses_only_names_that_it_has_and_methods_that_exist():
    for drawn in DRAWN:
        [function] = ast.parse(drawn.scenario("test_it")).body
        stored = [node.id for node in ast.walk(function) if isinstance(getattr(node, "ctx", None), ast.Store)]
        known = {*stored, *(argument.arg for argument in function.args.args)}
        for node in ast.walk(function):
            if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name) and node.value.id != "pytest":
                assert node.value.id in known, drawn
                assert hasattr(CLASSES.get(node.value.id, Task), node.attr), drawn


def test_a_pasted_scenario_has_no_unused_or_missing_name(tmp_path):
    for number, drawn in enumerate(DRAWN[:100]):
        (tmp_path / f"test_{number}.py").write_text(module([drawn.scenario("test_it")]))
    subprocess.run(
        [sys.executable, "-m", "ruff", "check", "--isolated", "--select=F", "--no-cache", tmp_path], check=True
    )


def test_a_scenario_heals_its_faults_and_ends_its_tasks():
    assert schedule("send", "send", "airplane", "ask").scenario("test_it").splitlines()[-4:] == [
        '        task1.ask("Go on?", "Yes", "No")',
        '    task1.answer_on_desktop("Yes")',
        '    task1.finish("Done")',
        '    task2.finish("Done")',
    ]


def test_a_saved_schedule_reads_back_the_same():
    for drawn in DRAWN:
        assert schedule_file.loads(schedule_file.dumps(drawn, ["Two\nlines"])) == drawn


def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path):
    file = tmp_path / "typed.schedule"
    file.write_bytes("\ufeff\r\nSchedule 1\r\n ROUTE\tDirect \r\n\r\nSend Other # why\r\nkill-app".encode())
    assert schedule_file.load(file) == Schedule("direct", (Step("send", "other"), Step("kill-app")))


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("", "begin it with"),
        ("schedule 2\nroute relay\nsend", "Upgrade dshm-e2e"),
        ("schedule 1\nroute pigeon\nsend", "`route relay` or `route direct`"),
        ("schedule 1\nroute relay", "it has 0 steps"),
        ("schedule 1\nroute relay" + "\nsend" * 31, "it has 31 steps"),
        ("schedule 1\nroute relay\nsned", "line 3 has the unknown step 'sned'"),
        ("schedule 1\nroute relay\nsend print(1)", "put chat or other or nothing after send"),
        ("schedule 1\nroute relay\nkill-app other", "put nothing after kill-app"),
        ("schedule 1\nroute relay\nairplane\n\nsend", "on line 5, send needs a connection"),
        ("#" * 2**20 + "#", "over 1 MiB"),
    ],
    ids=lambda text: text[-20:],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, said):
    (file := tmp_path / "bad.schedule").write_text(text)
    with pytest.raises(Broken) as refusal:
        schedule_file.load(file)
    assert said in str(refusal.value)


@pytest.mark.parametrize(("culprit", "shortest"), [("kill-app", 1), ("finish", 2), ("desktop-delete", 3)])
def test_shrinking_keeps_the_failure_and_leaves_no_spare_step(culprit, shortest):
    def fails(candidate):
        return any(step.move == culprit for step in candidate.steps)

    lengths = []
    for drawn in filter(fails, DRAWN[:150]):
        shrunk = shrink(drawn, lambda candidates: next(filter(fails, candidates), None))
        assert fails(shrunk)
        for place in range(len(shrunk.steps)):
            assert not fails(Schedule.of_possible(shrunk.route, shrunk.steps[:place] + shrunk.steps[place + 1 :]))
        lengths.append(len(shrunk.steps))
    assert (min(lengths), max(lengths) <= 5) == (shortest, True)
