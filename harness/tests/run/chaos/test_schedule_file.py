from pathlib import Path

import pytest

from dshm_e2e.core import Broken
from dshm_e2e.run.chaos import schedule_file
from dshm_e2e.run.chaos.schedule import Schedule, ScheduleStep

DRAWN = [Schedule.draw(1, number) for number in range(400)]
RELEASED = Path(__file__).with_name("released")
"""Written by the code of bfb1dd5."""


def test_a_saved_schedule_reads_back_the_same():
    for drawn in DRAWN:
        assert schedule_file.loads(schedule_file.dumps(drawn, ["Two\nlines"])) == drawn


def test_a_file_as_people_save_it_reads_like_a_clean_one(tmp_path):
    file = tmp_path / "typed.schedule"
    file.write_bytes("\ufeff\r\nSchedule 1\r\n ROUTE\tDirect \r\n\r\nSend Other # why\r\nkill-app".encode())
    assert schedule_file.load(file) == Schedule("direct", (ScheduleStep("send", "other"), ScheduleStep("kill-app")))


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
        ("schedule 1\nroute relay\nsend\nrevoke-phone", "revoke-phone needs a user who has wandered"),
        ("schedule 1\nroute relay\ncomputer-full\nrecovery-hold", "recovery-hold needs every earlier fault healed"),
        ("schedule 1\nroute relay\nportal\nimpostor", "impostor needs a network that shows no false certificate"),
        ("#" * 2**20 + "#", "over 1 MiB"),
    ],
    ids=lambda text: text[-20:],
)
def test_a_bad_file_is_refused_with_its_cause(tmp_path, text, said):
    (file := tmp_path / "bad.schedule").write_text(text)
    with pytest.raises(Broken) as refusal:
        schedule_file.load(file)
    assert said in str(refusal.value)


def test_an_impossible_step_is_refused_as_in_the_release():
    for line in (RELEASED / "refused.txt").read_text().splitlines():
        route, steps, said = line.split(" | ")
        with pytest.raises(ValueError, match="line") as refusal:
            schedule_file.loads("\n".join(["schedule 1", f"route {route}", *steps.split(", ")]))
        assert str(refusal.value).startswith(said)
