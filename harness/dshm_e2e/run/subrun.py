"""A run of scenarios in a process of its own, for the commands that judge its results."""

import secrets
import subprocess
import sys
from collections.abc import Callable, Sequence
from pathlib import Path

from dshm_e2e.core import Broken
from dshm_e2e.core.processes import Sandbox
from dshm_e2e.core.processes.child import LOG_TAIL_LINES
from dshm_e2e.run.report import allure_files, scenario_result
from dshm_e2e.run.report.scenario_result import ScenarioResult

_running: set[subprocess.Popen[str]] = set()


def end_all() -> None:
    """For Ctrl-C, which reaches neither the runs nor the threads that wait for them."""
    for process in list(_running):
        process.kill()


def run(
    arguments: Sequence[str],
    out: Path,
    on_line: Callable[[str], object] = str,
    on_result: Callable[[ScenarioResult], object] = str,
) -> dict[str, ScenarioResult]:
    """By name. The run leaves its report and its `output.log` in `out`, and does not outlive this process."""
    try:
        out.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise Broken(f"Cannot write to {out}: {error.strerror}. Name another place with --out.") from None
    marker = secrets.token_hex()
    ours = [f"--out={out}", f"--result-marker={marker}", "-pno:cacheprovider"]
    command = [sys.executable, "-u", "-m", "dshm_e2e", "run", *ours, *arguments]
    lines, unfinished = [], ""
    found: dict[Path, ScenarioResult] = {}
    with Sandbox() as sandbox, sandbox.popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        _running.add(process)
        try:
            for line in process.stdout or ():
                # The marker may come in the middle of one of pytest's lines.
                text, marked, _ = (unfinished + line).partition(marker)
                unfinished = text if marked else ""
                if marked:
                    for file in set(out.glob("allure-results/*-result.json")) - found.keys():
                        found[file] = scenario_result.of(allure_files.read_file(file))
                        on_result(found[file])
                else:
                    lines.append(text)
                    on_line(text)
            process.wait()
        finally:
            process.kill()
            _running.discard(process)
    (out / "output.log").write_text("".join(lines), encoding="utf-8")
    # Status 1 is for red tests, and 2 for an xdist run that stopped at the first.
    if not found or process.returncode not in (0, 1, 2):
        raise Broken(f"No scenario ran. The end of {out / 'output.log'}:\n{''.join(lines[-LOG_TAIL_LINES:])}")
    return {result.name: result for result in found.values()}
