import subprocess
import sys
from pathlib import Path

from dshm_e2e.run.report import scenario_result


def test_a_part_that_dies_is_named_and_blamed_rightly_and_the_next_scenario_works(tmp_path):
    scenarios = Path(__file__).parents[2] / "support" / "dying_parts.py"
    subprocess.run([sys.executable, "-m", "dshm_e2e", "run", f"--out={tmp_path}", scenarios], capture_output=True)

    told = {each.name[5:]: (each.status, each.first_line) for each in scenario_result.read(tmp_path / "allure-results")}

    log, unasked = ". The end of its log:", ", though nothing had stopped it"
    assert told == {
        **{
            f"rig[{part}]": ("broken", f"The rig's {part} ended by SIGKILL{log}")
            for part in ("toxiproxy", "mitmproxy", "model", "log follower")
        },
        "rig_unnoticed_by_any_step": ("broken", f"The rig's toxiproxy ended by SIGKILL{log}"),
        **{
            f"product[{part}]": ("failed", f"The {part} ended by SIGKILL{unasked}{log}")
            for part in ("relay", "plugin", "dsh")
        },
        "dsh_that_cannot_start_again": ("broken", f"The dsh did not start: it exited with status 1{log}"),
        "phone": ("broken", f"The rig's embedded phone ended by SIGKILL{log}"),
        "jvm": ("broken", f"The app's JVM ended by SIGKILL{log}"),
        "app": ("failed", f"The app ended{unasked}{log}"),
        "afterwards": ("passed", ""),
    }
