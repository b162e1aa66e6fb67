import subprocess
import sys

CRASH = """
import pathlib, sys
from dshm_plugin.log import logging_to
with logging_to(pathlib.Path(sys.argv[1])):
    raise KeyError(sys.argv[2])
"""


def test_a_crash_is_logged_privately_and_without_its_text(tmp_path):
    path = tmp_path / "plugin.log"

    done = subprocess.run([sys.executable, "-c", CRASH, path, "a prompt"], capture_output=True, text=True)

    assert (done.returncode, path.stat().st_mode & 0o777) == (1, 0o600)
    assert "Traceback" in path.read_text()
    assert "KeyError" in path.read_text()
    assert "a prompt" not in path.read_text() + done.stderr
