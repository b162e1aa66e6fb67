"""Options, markers and hooks that pytest loads for scenarios."""

import os
import threading
import time
from collections.abc import Generator
from contextlib import suppress
from pathlib import Path

import pytest

from dshm_e2e.core import Broken
from dshm_e2e.mobile import catalog
from dshm_e2e.mobile.fixtures import SCENARIO
from dshm_e2e.phone.device import Unsupported
from dshm_e2e.run import options
from dshm_e2e.run.lanes import startup
from dshm_e2e.run.plugin import changed, needs, termination, verdict
from dshm_e2e.run.plugin.line_recording import LineRecording
from dshm_e2e.run.plugin.repeats import Repeats
from dshm_e2e.run.plugin.result_details import HISTORIES, ResultDetails
from dshm_e2e.run.plugin.run_report import FACTS, ChosenTests, RunReport
from dshm_e2e.run.plugin.selection import SETUP_FAILURE, wanted
from dshm_e2e.run.plugin.watch import RerunOnSave
from dshm_e2e.run.upgrades import earlier

MARKERS = {
    "core": "the scenarios that every change must pass",
    "both_routes": "runs once through the relay and once direct",
    "by_name": "the phone dials the relay and the computer by a name, and not by their address",
    "contract": "black-box checks of the plugin's API and the relay's protocol",
    "earlier_app": "the phone starts with the app of the release in --upgrade-from",
    "earlier_computer": "the plugin and the relay start as those of the release in --upgrade-from",
    "phone_disk": "the phone has a disk that can be filled or lose its power",
    "computer_disk": "the computer has disks that can be filled or lose their power",
    "slow": "waits out a real timer, or repeats itself at length",
}
ORPHAN_CHECK_S = 0.2
OWN_PLUGINS = ("fixtures", "upgrade_fixtures", "masked_output", "listed_tests", "new_stack", "debugger", "memory")

pytest_plugins = [
    *catalog.modules("fixtures"),
    *(f"{__package__}.{name}" for name in OWN_PLUGINS),
]


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("dshm-e2e", "DSH Mobile scenarios")
    options.declare(group.addoption)
    group.addoption("--scenario-report", action="store_true", help="leave a report, as `dshm-e2e run` does")
    add = group.addoption
    add("--watch", action="store_true", help="keep the stack up, and run again whenever a file is saved")
    add("--changed", nargs="?", const="HEAD", metavar="REF", help="run only what a change since REF can affect")
    add("--recorded", type=Path, default=changed.RECORDED, metavar="DIR", help="the recorded lines for --changed")
    group.addoption("--result-marker", metavar="TEXT", help="print this line whenever a result has been written")


@pytest.hookimpl(tryfirst=True)
def pytest_configure(config: pytest.Config) -> None:
    for name, meaning in MARKERS.items():
        config.addinivalue_line("markers", f"{name}: {meaning}")
    config.stash[FACTS] = {}
    if config.option.changed:
        config.pluginmanager.register(changed.ChangedScenarios(config))
    if config.option.watch and not (config.option.collectonly or config.option.help):
        config.pluginmanager.register(RerunOnSave(config))
    if config.option.repeat:
        config.pluginmanager.register(Repeats(config.option.repeat))
    if hasattr(config, "workerinput") and hasattr(config, "workeroutput"):
        if "directories" in config.workerinput:
            config.option.allure_report_dir, config.stash[HISTORIES] = config.workerinput["directories"]
        config.workeroutput["facts"] = config.stash[FACTS]
        threading.Thread(target=_exit_with, args=(os.getppid(),), daemon=True).start()
    elif (config.option.scenario_report or config.option.out) and not (config.option.collectonly or config.option.help):
        config.pluginmanager.register(RunReport(config))
    if config.option.allure_report_dir:
        termination.end_as_by_ctrl_c(config)
        config.pluginmanager.register(ResultDetails(config))
        config.pluginmanager.register(ChosenTests())
    if config.option.coverage and not config.option.collectonly:
        config.pluginmanager.register(LineRecording(options.Options.of(config.option)))


def _exit_with(controller_pid: int) -> None:
    """An xdist worker would otherwise keep its stack for many seconds after the controller was killed."""
    while os.getppid() == controller_pid:
        time.sleep(ORPHAN_CHECK_S)
    os._exit(1)


def pytest_generate_tests(metafunc: pytest.Metafunc) -> None:
    if metafunc.definition.get_closest_marker("both_routes"):
        metafunc.parametrize("route", ["relay", "direct"])


@pytest.hookimpl(trylast=True)
def pytest_collection_finish(session: pytest.Session) -> None:
    """Fetches and builds what the chosen scenarios need here, where pytest does not yet hide the progress."""
    if session.config.option.collectonly or not wanted(session, "stack"):
        return
    chosen = options.Options.of(session.config.option)
    try:
        startup.prepare(chosen, with_phone=wanted(session, "handset"))
    except Broken as error:
        session.config.stash[SETUP_FAILURE] = error
        return
    if any(item.get_closest_marker("earlier_app") for item in session.items):
        with suppress(Broken, Unsupported):  # Only the scenarios that need it will report it.
            earlier.app(chosen)


@pytest.hookimpl(wrapper=True, trylast=True)
def pytest_runtest_setup(item: pytest.Item) -> Generator[None]:
    with verdict.explained(item):
        if item.config.option.profile:
            needs.require(options.Options.of(item.config.option).profile_file().profile, item.path, item.name)
        yield


@pytest.hookimpl(wrapper=True, trylast=True)
def pytest_runtest_call(item: pytest.Item) -> Generator[None]:
    """The promises are checked here and not at teardown, so that a broken one fails the scenario itself."""
    if SCENARIO not in item.stash:
        yield
        return
    with verdict.explained(item), verdict.expectations_of(item.path):
        yield
    verdict.conclude(item)


@pytest.hookimpl(wrapper=True, trylast=True)
def pytest_runtest_teardown() -> Generator[None]:
    """What an implementation cannot do, a fixture has no need to undo."""
    with suppress(Unsupported):
        yield
