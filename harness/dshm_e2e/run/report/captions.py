"""The plugin, of pytest and of Allure, that gives each result its feature, description and first line."""

import dataclasses
import inspect
import os
import shlex
import sys
import time
from collections.abc import Generator
from pathlib import Path
from typing import Any

import allure_commons
import pytest
from allure_commons.model2 import Label

from dshm_e2e.core.history import History
from dshm_e2e.mobile.relay.fixtures import UPGRADES
from dshm_e2e.run.options import Options
from dshm_e2e.run.plugin.repeats import RUN
from dshm_e2e.run.plugin.verdict import JUDGEMENT
from dshm_e2e.run.report import wording
from dshm_e2e.run.report.evidence import attach_history
from dshm_e2e.run.report.results import NODE_ID, REPEAT

HEADLINE = pytest.StashKey[wording.Headline]()


class Captions:
    _item: pytest.Item

    def __init__(self, config: pytest.Config) -> None:
        allure_commons.plugin_manager.register(self)
        config.add_cleanup(lambda: allure_commons.plugin_manager.unregister(self))

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        self._item = item
        if call.when == "call" and UPGRADES in item.stash:
            attach_history(History(item.stash[UPGRADES], began=call.start, taken=time.time()))
        if report.failed and call.excinfo and HEADLINE not in item.stash:
            by_product = call.excinfo.errisinstance((AssertionError, pytest.fail.Exception))
            judgement = item.stash.get(JUDGEMENT, None)
            text, promise = wording.headline(item.name, call.excinfo.value, by_product=by_product, judgement=judgement)
            item.stash[HEADLINE] = wording.Headline(text + REPEAT + repeating(item), promise)
            _lead_with(item.stash[HEADLINE].text, report.longrepr)
        return report

    @allure_commons.hookimpl(tryfirst=True)
    def report_result(self, result: Any) -> None:
        item = self._item
        labels = {
            NODE_ID: item.nodeid,
            "epic": wording.sentence(item.path.parent.name),
            "feature": wording.sentence(item.path.stem),
        }
        if (headline := item.stash.get(HEADLINE, None)) and result.statusDetails:
            result.statusDetails.message = f"{headline.text}\n\n{result.statusDetails.message}"
            labels |= {"promise": headline.promise} if headline.promise else {}
        given = {label.name for label in result.labels}
        result.labels += [Label(name, value) for name, value in labels.items() if name not in given]
        about_module = item.module.__doc__ if isinstance(item, pytest.Function) else None
        result.description = inspect.cleandoc(result.description or about_module or f"{wording.sentence(item.name)}.")


def repeating(item: pytest.Item) -> str:
    """The command that runs this test alone, with the run's options, from where the run was started."""
    here = item.config.invocation_params.dir
    program = Path(sys.executable).with_name("dshm-e2e")
    options = dataclasses.replace(Options.of(item.config.option), out=None)
    test = f"{os.path.relpath(item.path, here)}::{RUN.sub('', item.nodeid).partition('::')[2]}"
    name = str(program.relative_to(here)) if program.is_relative_to(here) else program.name
    return shlex.join([name, "run", *options.as_arguments(), test])


def _lead_with(line: str, failure: Any) -> None:
    """For the terminal and the JUnit file. A missing fixture has no traceback to add it to."""
    if getattr(failure, "reprcrash", None):
        failure.reprcrash.message = f"{line}\n\n{failure.reprcrash.message}"
        failure.addsection("In short", line)
