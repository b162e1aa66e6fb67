"""The pytest plugin of a whole run: it claims a directory at the start, and writes the report at the end."""

import os
import platform
from collections import defaultdict
from collections.abc import Generator
from importlib.metadata import version
from pathlib import Path
from typing import Any

import pytest

from dshm_e2e.core import Broken, mask
from dshm_e2e.run.lanes import startup
from dshm_e2e.run.options import Options
from dshm_e2e.run.plugin.result_details import HISTORIES
from dshm_e2e.run.report import counts, github, scenario_result, trends
from dshm_e2e.run.report.directory import ReportDirectory
from dshm_e2e.run.report.html import write_html
from dshm_e2e.run.report.run_file import Checkout, RunRecord, Shard
from dshm_e2e.run.upgrades import earlier

FACTS = pytest.StashKey[dict[str, str]]()
"""What this process has learned about the parts under test."""
CHOSEN = pytest.StashKey[list[str]]()


class ChosenTests:
    """Notes the chosen tests in whichever process collects them."""

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, config: pytest.Config, items: list[pytest.Item]) -> None:
        """After `-k` and `-m`. It comes before pytest-split, whose plugin is registered later."""
        config.stash[CHOSEN] = getattr(config, "workeroutput", {})["chosen"] = [item.nodeid for item in items]


class RunReport:
    def __init__(self, config: pytest.Config) -> None:
        self._config = config
        self._options = Options.of(config.option)
        self._directory = ReportDirectory(self._options.out, config.rootpath / "reports")
        self._tests_run = 0
        self._durations: defaultdict[str, float] = defaultdict(float)
        self._source = Checkout.of()
        try:
            startup.require_usable(self._options)
            earlier.require_named(self._options)
            self._directory.claim()
        except Broken as error:
            raise pytest.UsageError(error) from None
        config.option.allure_report_dir = config.option.allure_report_dir or str(self._directory.results)
        config.option.xmlpath = config.option.xmlpath or str(self._directory.junit)
        config.stash[HISTORIES] = str(self._directory.histories.absolute())

    def pytest_report_header(self) -> str:
        return f"lane: {self._options.lane}"

    @pytest.hookimpl(optionalhook=True)
    def pytest_configure_node(self, node: Any) -> None:
        """A worker parses the command line afresh, and it is the worker that writes the results and histories."""
        node.workerinput["directories"] = [self._config.option.allure_report_dir, self._config.stash[HISTORIES]]

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        output = getattr(node, "workeroutput", {})
        self._config.stash[FACTS].update(output.get("facts", {}))
        if "chosen" in output:
            self._config.stash[CHOSEN] = output["chosen"]

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._tests_run += report.when == "call" and not report.skipped
        self._durations[report.nodeid] += report.duration

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_sessionfinish(self, session: pytest.Session) -> Generator[None]:
        """Outermost, so that every result is on disk and the path is the last thing printed."""
        yield
        if not self._tests_run and session.exitstatus == pytest.ExitCode.OK:
            print("No scenario ran, so nothing was shown to work.")
            session.exitstatus = pytest.ExitCode.NO_TESTS_COLLECTED
        # Taken first: for the merge, an empty shard has shown nothing, whatever it exits with.
        record = self._record(session)
        is_share = record.shard.of > 1 and bool(record.chosen)
        if is_share and not session.testscollected and session.exitstatus == pytest.ExitCode.NO_TESTS_COLLECTED:
            print("The other shards got all the scenarios. Merge this one with them all the same.")
            session.exitstatus = pytest.ExitCode.OK
        try:
            self._write_report(record)
        except Broken as error:
            print(f"The report could not be written: {error}")
            session.exitstatus = session.exitstatus or pytest.ExitCode.INTERNAL_ERROR
        published = self._directory.publish()
        html = published / self._directory.html.name
        print(f"Report: {html}" if html.exists() else f"Results: {published}")

    def _record(self, session: pytest.Session) -> RunRecord:
        option = self._config.option
        facts = {
            **self._config.stash[FACTS],
            "Harness": f"dshm-e2e {version('dsh-mobile-rig')} on Python {platform.python_version()}",
            "Machine": f"{platform.system()} {platform.machine()}, {os.cpu_count()} cores",
        }
        return RunRecord(
            lane=self._options.lane,
            source=self._source,
            shard=Shard(number=option.group, of=option.splits) if getattr(option, "splits", None) else Shard(),
            facts={name: mask(fact) for name, fact in facts.items()},
            chosen=list(map(mask, self._config.stash.get(CHOSEN, []))),
            exit_status=session.exitstatus,
        )

    def _write_report(self, record: RunRecord) -> None:
        results = Path(self._config.option.allure_report_dir).absolute()
        # Failure messages and captured output reach these files without passing the harness.
        for file in (*results.glob("*.json"), *results.glob("*.txt"), Path(self._config.option.xmlpath)):
            if file.exists():
                file.write_text(mask(file.read_text(encoding="utf-8", errors="replace")), encoding="utf-8")
        tests = scenario_result.read(results)
        counts.print_totals(counts.totals(test.promises for test in tests))
        # pytest's own summary cuts each line at the terminal's edge.
        for test in sorted((test for test in tests if test.headline), key=lambda test: test.node_id):
            print(f"\n{test.status.upper()} {test.name}\n  {test.headline}.\n  Repeat with: {test.repeat}")
        # Shards are told when they are merged. A run that another command started may be meant to fail.
        if not self._config.option.result_marker and record.shard.of == 1:
            github.tell(record.title, tests)
        record.write(self._directory.path)
        self._directory.write_durations(self._durations)
        # A patched source is meant to fail, which is no news about the real one.
        kept_in = self._directory.path if self._options.patch else self._directory.lasting
        store = trends.store_in(kept_in, record.lane)
        write_html([results], self._directory.html, record.title, record.heading(), store)
