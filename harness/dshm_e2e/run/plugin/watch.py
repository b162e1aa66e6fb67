"""`--watch`: keeps the stack up, and runs the chosen scenarios again whenever one of their files is saved."""

import os
import sys
import time
from collections.abc import Iterable
from pathlib import Path
from typing import Any, cast

import pytest
from _pytest.junitxml import xml_key

from dshm_e2e.core import sources
from dshm_e2e.run import patching
from dshm_e2e.run.options import Options
from dshm_e2e.run.plugin.result_details import HISTORIES

LOOK_PAUSE_S = 0.1

type Stamps = dict[Path, int]


class RerunOnSave:
    def __init__(self, config: pytest.Config) -> None:
        if config.getoption("numprocesses", None) or not config.option.scenario_report:
            raise pytest.UsageError("--watch keeps one stack. Give it to `dshm-e2e run`, and leave out -n.")
        # Python tells its cached code from a new file only by whole seconds and by size.
        sys.dont_write_bytecode = True
        self._config = config
        self._scenario_files: set[Path] = set()

    def pytest_collectstart(self, collector: pytest.Collector) -> None:
        """A file that cannot be imported is watched too."""
        if isinstance(collector, pytest.Module):
            self._scenario_files.add(collector.path)

    @pytest.hookimpl(tryfirst=True)
    def pytest_runtestloop(self, session: pytest.Session) -> bool:
        terminal = cast(Any, self._config.pluginmanager.get_plugin("terminalreporter"))
        saved, built_from = _stamps(self._scenario_files), _stamps(self._sources())
        while True:
            began = time.monotonic()
            for item in session.items:
                # With the session as what comes next, its fixtures stay up.
                item.config.hook.pytest_runtest_protocol(item=item, nextitem=session)
                if session.shouldfail:
                    break
            try:
                _tell_round(terminal, time.monotonic() - began)
                saved = self._await_save(saved, built_from)
            except KeyboardInterrupt:
                return True  # The round was whole, so its verdict is the run's.
            self._forget_round(session, terminal)
            session.perform_collect()

    def _await_save(self, before: Stamps, built_from: Stamps) -> Stamps:
        while (now := _stamps(self._scenario_files)) == before:
            if _stamps(self._sources()) != built_from:
                pytest.exit("The source has changed, so the stack starts afresh.", os.EX_TEMPFAIL)
            time.sleep(LOOK_PAUSE_S)
        time.sleep(LOOK_PAUSE_S)  # An editor may empty a file before it writes it.
        return _stamps(now)

    def _forget_round(self, session: pytest.Session, terminal: Any) -> None:
        """The report that Ctrl-C leaves is the last round's."""
        for name, module in list(sys.modules.items()):
            if Path(vars(module).get("__file__") or "") in self._scenario_files:
                del sys.modules[name]
        for directory in (self._config.option.allure_report_dir, self._config.stash[HISTORIES]):
            for file in Path(directory).iterdir():
                file.unlink()
        terminal.stats.clear()
        terminal._progress_nodeids_reported.clear()
        terminal._numcollected = 0
        if junit := self._config.stash.get(xml_key, None):
            junit.stats = dict.fromkeys(junit.stats, 0)
            junit.node_reporters_ordered.clear()
        session.testsfailed = 0

    def _sources(self) -> list[Path]:
        """What the stack is made of, and what the scenarios share."""
        tops = [sources.ANDROID / "app/src/main", *(sources.package(Path(part).name) for part in patching.PYTHON_PARTS)]
        shared = {file for each in self._config.pluginmanager.get_plugins() if (file := _conftest(each))}
        files = (top / name for each in tops for top, _, names in each.walk() for name in names)
        return [*shared, *Options.of(self._config.option).patch, *filter(_is_source, files)]


def _conftest(plugin: object) -> Path | None:
    file = Path(getattr(plugin, "__file__", None) or "")
    return file if file.name == "conftest.py" else None


def _is_source(file: Path) -> bool:
    return file.suffix in (".py", ".mjs", ".kt", ".xml") and not file.name.startswith(".")


def _stamps(files: Iterable[Path]) -> Stamps:
    return {file: _stamp(file) for file in files}


def _stamp(file: Path) -> int:
    try:
        return file.stat().st_mtime_ns
    except FileNotFoundError:
        return 0


def _tell_round(terminal: Any, seconds: float) -> None:
    terminal.ensure_newline()
    terminal.summary_errors()
    terminal.summary_failures()
    numbers = {kind: len(terminal.stats.get(kind, ())) for kind in ("passed", "failed", "error", "skipped")}
    told = ", ".join(f"{count} {kind}" for kind, count in numbers.items() if count) or "No scenario ran"
    is_red = bool(numbers["failed"] or numbers["error"])
    terminal.write_sep("=", f"{told} in {seconds:.1f} s. Waiting for a save; Ctrl-C ends.", red=is_red, bold=True)
    terminal.flush()
