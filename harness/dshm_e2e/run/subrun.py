"""A run of scenarios in a process of its own, for the commands that judge its results."""

import json
import re
import subprocess
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from dshm_e2e.core.errors import Broken
from dshm_e2e.core.processes import Sandbox
from dshm_e2e.core.processes.child import LOG_TAIL_LINES
from dshm_e2e.run.report.results import own_message

LAST_EVENTS = "The last events:"
_EXCEPTION_NAME = re.compile(r"^(dshm_e2e\.core\.errors\.\w+|AssertionError): ")

_running: set[subprocess.Popen[str]] = set()


@dataclass(frozen=True)
class Result:
    name: str
    """The test function's, with its parameters."""
    status: str
    """Allure's: passed, failed, broken or skipped."""
    message: str
    """Without the events that end it, since those quote steps that went well."""

    @property
    def first_line(self) -> str:
        return self.message.partition("\n")[0]


def end_all() -> None:
    """For Ctrl-C, which reaches neither the runs nor the threads that wait for them."""
    for process in list(_running):
        process.kill()


def run(arguments: Sequence[str], out: Path, on_line: Callable[[str], object] = str) -> dict[str, Result]:
    """By name. The run leaves its report and its `output.log` in `out`, and does not outlive this process."""
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Broken(f"Cannot write to {out}: {error.strerror}. Name another place with --out.") from None
    command = [sys.executable, "-u", "-m", "dshm_e2e", "run", f"--out={out}", "-p", "no:cacheprovider", *arguments]
    lines = []
    with Sandbox() as sandbox, sandbox.popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        _running.add(process)
        try:
            for line in process.stdout or ():
                lines.append(line)
                on_line(line)
            process.wait()
        finally:
            process.kill()
            _running.discard(process)
    (out / "output.log").write_text("".join(lines), encoding="utf-8")
    # Status 1 is for red tests, and 2 for an xdist run that stopped at the first. After others `out` may be stale.
    results = _read(out) if process.returncode in (0, 1, 2) else {}
    if not results:
        raise Broken(f"No scenario ran. The end of {out / 'output.log'}:\n{''.join(lines[-LOG_TAIL_LINES:])}")
    return results


def _read(out: Path) -> dict[str, Result]:
    results = (_result(json.loads(file.read_bytes())) for file in (out / "allure-results").glob("*-result.json"))
    return {result.name: result for result in results}


def _result(stored: dict[str, Any]) -> Result:
    message = own_message(stored).partition(LAST_EVENTS)[0].strip()
    message = _EXCEPTION_NAME.sub("", message)
    return Result(stored["name"], stored.get("status", "broken"), message)
