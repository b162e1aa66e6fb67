"""Creates `.venv` from any Python 3.10+.

The harness needs a newer Python than many machines have, so Python and uv come from conda-forge. They are fetched by
py-rattler, which lives in a throwaway environment for that one step.
"""

import os
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
VENV = ROOT / ".venv"
USER_CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
CACHE = Path(os.environ.get("DSHM_CACHE") or USER_CACHE / "dshm-e2e").resolve()
PREFIX = CACHE / "python-3.13"

FETCH = """
import asyncio, pathlib, sys, rattler
async def fetch(prefix, cache):
    records = await rattler.solve(
        ["conda-forge"], ["python=3.13", "uv"],
        gateway=rattler.Gateway(cache_dir=cache / "index"), virtual_packages=rattler.VirtualPackage.detect(),
    )
    await rattler.install(records, prefix, cache_dir=cache / "packages", show_progress=False)
asyncio.run(fetch(*map(pathlib.Path, sys.argv[1:])))
"""


def step(title: str, cure: str, *command: str | Path, pauses_s: tuple[int, ...] = ()) -> None:
    """It is tried again after each of the pauses."""
    print(f"setup: {title}", file=sys.stderr, flush=True)
    for pause_s in (*pauses_s, 0):
        done = subprocess.run(command, cwd=ROOT, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, errors="replace")
        if not done.returncode:
            return
        if pause_s:
            print(f"setup: that failed, and is tried again in {pause_s} s", file=sys.stderr, flush=True)
            time.sleep(pause_s)
    status = f"signal {-done.returncode}" if done.returncode < 0 else f"status {done.returncode}"
    sys.exit(f"{done.stdout}setup: failed while {title}, with {status} and the output above. {cure}")


download = partial(step, pauses_s=(2, 10))


def fetch_python() -> None:
    finished = PREFIX / ".finished"
    if finished.exists():
        return
    with tempfile.TemporaryDirectory() as scratch:
        python = Path(scratch, "bin", "python")
        cure = "Install Python's venv module (python3-venv on Debian and Ubuntu)."
        step("making a temporary environment", cure, sys.executable, "-m", "venv", scratch)
        pip = ("-m", "pip", "install", "--quiet", "--disable-pip-version-check")
        download("fetching py-rattler", "Check that PyPI is reachable.", python, *pip, "py-rattler==0.30.*")
        cure = "Check that conda-forge is reachable."
        download("fetching Python 3.13 and uv", cure, python, "-c", FETCH, PREFIX, CACHE / "conda")
    finished.touch()


def create_venv() -> None:
    uv = (PREFIX / "bin" / "uv", "--quiet")
    if not (VENV / "bin" / "python").exists():
        cure = f"Check that {ROOT} is writable."
        step("creating .venv", cure, *uv, "venv", "--clear", "--python", PREFIX / "bin" / "python", VENV)
    install = ("pip", "install", "--compile-bytecode", "--python", VENV, "-r", "requirements.txt", "--editable", ".")
    download("installing Python packages", "Check that PyPI is reachable.", *uv, *install)
    # Under PYTHONDONTWRITEBYTECODE, which many CI images set, each start of each part would compile them again.
    ours = ("-m", "compileall", "-q", "harness/dshm_e2e", "plugin/dshm_plugin", "relay/dshm_relay")
    step("compiling the packages", "Correct the file that it names.", VENV / "bin" / "python", *ours)
    (VENV / "bin" / "uv").unlink(missing_ok=True)
    (VENV / "bin" / "uv").symlink_to(uv[0])


if __name__ == "__main__":
    if sys.version_info < (3, 10):  # noqa: UP036 - the machine's own Python runs this
        sys.exit("setup: Python 3.10 or newer is needed. Name one with `make PYTHON=python3.12`.")
    if sys.platform not in ("linux", "darwin"):
        sys.exit("setup: the harness runs on Linux and macOS only. Use a Linux container, or WSL 2 on Windows.")
    CACHE.mkdir(parents=True, exist_ok=True)
    import fcntl  # Here, since Windows has none.

    with (CACHE / "bootstrap.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        fetch_python()
        create_venv()
