import pytest

from dshm_e2e.run.field_bugs import catalog
from dshm_e2e.run.field_bugs.attempts import BugAttempt
from dshm_e2e.run.report.scenario_result import ScenarioResult

BUG = catalog.find("not-sticky")


@pytest.mark.parametrize(
    ("with_bug", "message", "without", "caught"),
    [
        ("failed", BUG.expect, "passed", True),
        ("failed", "Something else", "passed", False),
        ("broken", BUG.expect, "passed", False),
        ("skipped", BUG.expect, "passed", False),
        ("passed", "", "passed", False),
        ("failed", BUG.expect, "failed", False),
        ("failed", BUG.expect, "skipped", False),
    ],
)
def test_only_the_expected_failure_beside_a_green_run_counts(with_bug, message, without, caught):
    attempt = BugAttempt(BUG, ScenarioResult("test", with_bug, message), ScenarioResult("test", without, ""))
    assert attempt.caught is caught
    assert attempt.evidence
