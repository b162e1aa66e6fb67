"""The pytest plugin that masks a scenario's failure and output before the terminal, or a CI log, shows them."""

from collections.abc import Generator
from typing import Any

import pytest

from dshm_e2e.core.masking import mask


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if item.config.option.allure_report_dir or "stack" in getattr(item, "fixturenames", ()):
        report.sections = _masked(report.sections)
        if report.failed:
            # The form in which a worker sends a report is the only one that lays all of a traceback's text open.
            config, hook = item.config, item.config.hook
            data = _masked(hook.pytest_report_to_serializable(config=config, report=report))
            report.longrepr = hook.pytest_report_from_serializable(config=config, data=data).longrepr
    return report


def _masked(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _masked(each) for key, each in value.items()}
    if type(value) in (list, tuple):
        return type(value)(map(_masked, value))
    return mask(value) if isinstance(value, str) else value
