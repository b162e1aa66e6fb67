"""`--repeat N`: runs each selected scenario N times, and says how often each passed."""

import re
from collections import Counter, defaultdict
from collections.abc import Generator

import pytest

RUN = re.compile(r"\[run(\d+)\]$|-run(\d+)(?=\]$)")
"""What a run's number adds to the id of a scenario without parameters, or with some."""


class Repeats:
    """The run's number is a parameter. Allure takes results with equal ones for retries, and shows only the last."""

    def __init__(self, times: int) -> None:
        self._runs = [f"run{number}" for number in range(1, times + 1)]
        self._outcomes: dict[str, str] = {}

    @pytest.hookimpl(tryfirst=True)
    def pytest_collection(self, session: pytest.Session) -> None:
        """An id that was copied from a failure, such as `test_a[relay]`, stands for all of its runs."""
        session.config.args = [each for argument in session.config.args for each in self._runs_of(argument)]

    @pytest.hookimpl(trylast=True)
    def pytest_generate_tests(self, metafunc: pytest.Metafunc) -> None:
        metafunc.fixturenames.append("repetition")
        metafunc.parametrize("repetition", self._runs)

    @pytest.hookimpl(wrapper=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> Generator[None]:
        """Round by round, so that an interrupted run has tried all scenarios alike."""
        yield
        items.sort(key=lambda item: int(run[1] or run[2]) if (run := RUN.search(item.name)) else 0)

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        """A run that passed is still red if its teardown then fails."""
        if report.when == "call" or not report.passed:
            self._outcomes[report.nodeid] = report.outcome

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        scenarios: defaultdict[str, Counter[str]] = defaultdict(Counter)
        for run, outcome in self._outcomes.items():
            scenarios[RUN.sub("", run)][outcome] += 1
        if scenarios:
            terminalreporter.section("pass rates")
        for scenario, outcomes in sorted(scenarios.items()):
            terminalreporter.line(f"{_rate(outcomes):>16}  {scenario}", red=bool(outcomes["failed"]))

    def _runs_of(self, argument: str) -> list[str]:
        scenario = RUN.sub("", argument)
        if "::" in scenario and scenario.endswith("]"):
            return [f"{scenario[:-1]}-{run}]" for run in self._runs]
        return [scenario]


def _rate(outcomes: Counter[str]) -> str:
    """Rounded down, so that 100% means every run."""
    passed, ran = outcomes["passed"], outcomes["passed"] + outcomes["failed"]
    return f"{passed}/{ran} {100 * passed // ran:3}%" if ran else "not run"
