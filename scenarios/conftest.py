import pytest


@pytest.hookimpl(wrapper=True)
def pytest_cmdline_main(config):
    """Plain `pytest scenarios` leaves a report too."""
    config.option.scenario_report = True
    return (yield)
