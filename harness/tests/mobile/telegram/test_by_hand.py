import re
import subprocess
import sys
from pathlib import Path

from dshm_e2e.core.control import http_session

PROGRAM = Path(sys.executable).with_name("dshm-e2e")


def test_a_switch_of_telegram_is_recorded_in_a_scenario_that_passes(tmp_path):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen([PROGRAM, "up", "--telegram"], cwd=tmp_path, **pipes) as up, http_session() as http:

        def run(line):
            print(line, "print('over')", sep="\n", file=up.stdin, flush=True)
            assert any("over" in printed for printed in up.stdout)

        page = re.search(r"http\S+", up.stdout.readline())[0]
        run("task = topic.send('Count the files')")
        assert "Switch off" in http.post(f"{page}fault", {"call": "telegram.unreachable"}).text
        run("task.finish('Twelve')")
        assert http.post(f"{page}heal", {"held": "0"}).ok
        run("topic.expect_message('Twelve')")
        assert http.post(f"{page}save", {"file": "test_mine.py"}).ok

    saved = (tmp_path / "test_mine.py").read_text()
    assert "    with telegram.unreachable():\n        task.finish('Twelve')" in saved
    done = subprocess.run([PROGRAM, "run", "test_mine.py"], cwd=tmp_path, capture_output=True, text=True, timeout=900)
    assert done.returncode == 0, saved + done.stdout
