import re
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parents[2]


def test_its_three_diffs_add_a_fault_an_observer_and_a_promise(tmp_path):
    page = (ROOT / "CONTRIBUTING.md").read_text()
    shutil.copytree(ROOT / "harness/dshm_e2e", tmp_path / "harness/dshm_e2e")
    for diff in re.findall(r"```diff\n(.*?)```", page, re.DOTALL):
        subprocess.run(["git", "apply"], input=diff, text=True, cwd=tmp_path, check=True)
    (tmp_path / "test_it.py").write_text(re.search(r"```python\n(.*?)```", page, re.DOTALL)[1])

    command = ["env", "PYTHONPATH=harness", sys.executable, "-m", "dshm_e2e", "run", "--out=out", "test_it.py"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)

    assert done.returncode == 0, done.stdout + done.stderr
    assert re.search(r"Plugin stays small +kept \(1 checked", done.stdout), done.stdout
    attached = "".join(file.read_text() for file in tmp_path.glob("out/allure-results/*.txt"))
    assert "Healed: The computer cannot reach the relay" in attached
    assert "the plugin has used up to" in attached
