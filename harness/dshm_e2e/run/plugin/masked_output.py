"""The pytest plugin that masks a scenario's failure and output before the terminal, or a CI log, shows them."""

from collections.abc import Generator

import pytest

from dshm_e2e.core.masking import mask_within


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item: pytest.Item) -> Generator[None, pytest.TestReport, pytest.TestReport]:
    report = yield
    if item.config.option.allure_report_dir or "stack" in getattr(item, "fixturenames", ()):
        report.sections = mask_within(report.sections)
        if report.failed:
            # The form in which a worker sends a report is the only one that lays all of a traceback's text open.
            config, hook = item.config, item.config.hook
            data = mask_within(hook.pytest_report_to_serializable(config=config, report=report))
            report.longrepr = hook.pytest_report_from_serializable(config=config, data=data).longrepr
    return report
