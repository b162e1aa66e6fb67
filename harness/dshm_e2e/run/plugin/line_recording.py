"""`--coverage DIR`: stores the lines that each test reaches, from its set-up to its teardown."""

import time
from collections.abc import Generator

import pytest

from dshm_e2e.core import Broken, cache
from dshm_e2e.run.coverage import probes, store
from dshm_e2e.run.options import Options

STATUS = pytest.StashKey[str]()


class LineRecording:
    def __init__(self, options: Options) -> None:
        assert options.coverage
        try:
            self._probes = probes.of(options)
            self._store = store.CoverageStore(options.coverage, self._probes.source)
            self._store.create()
        except Broken as error:
            raise pytest.UsageError(error) from None

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        """A test that is interrupted leaves nothing."""
        self._probes.clear()
        began, test_file = time.monotonic(), cache.digest([item.path])
        done = yield
        run = store.CoveredRun(
            node_id=item.nodeid,
            test=store.whole_name(item.path, item.nodeid),
            test_file=test_file,
            status=item.stash.get(STATUS, "passed"),
            seconds=round(time.monotonic() - began, 2),
            lines=self._probes.reached(),
        )
        self._store.add(run)
        return done

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(
        self, item: pytest.Item, call: pytest.CallInfo[None]
    ) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        report = yield
        if not report.passed:
            by_product = call.excinfo and call.excinfo.errisinstance((AssertionError, pytest.fail.Exception))
            item.stash.setdefault(STATUS, "skipped" if report.skipped else "failed" if by_product else "broken")
        return report
