"""Each field bug as a test of the report: green if it was caught, with the steps and timeline of the red run."""

import shutil
import uuid
from collections.abc import Iterable
from pathlib import Path

from dshm_e2e.core.masking import mask
from dshm_e2e.run.field_bugs.trial import Trial
from dshm_e2e.run.release.summary import literal
from dshm_e2e.run.report import results, wording
from dshm_e2e.run.report.directory import ReportDirectory


def write(trials: Iterable[Trial], runs: Path, target: Path) -> None:
    """`runs` holds the run of each bug, under its name."""
    for trial in trials:
        source = ReportDirectory(runs / trial.bug.name, runs).results
        # After a run that broke, what lies there may be an earlier one's.
        found = results.read(source) if trial.with_bug.status != "broken" else []
        red = next((result for result in found if result["name"] == trial.bug.test_name), {})
        for attachment in results.attachments(red):
            shutil.copy(source / attachment["source"], target)
        evidence: results.Entry = {key: red[key] for key in ("start", "stop", "steps", "attachments") if key in red}
        results.write(target, {**evidence, **_judged(trial)})


def _judged(trial: Trial) -> results.Entry:
    bug = trial.bug
    about = {
        "Symptom": bug.symptom,
        "Cause": bug.cause,
        "Scenario": bug.scenario,
        "With the bug": trial.with_bug.status,
        "Without": trial.without.status,
        "Evidence": trial.evidence,
    }
    lines = "\n".join(f"- **{name}:** {literal(text)}" for name, text in about.items())
    objection = mask(wording.with_repeat(str(trial.objection), f"dshm-e2e repro {bug.name}"))
    return {
        "uuid": str(uuid.uuid4()),
        "name": f"{bug.name} is caught",
        "fullName": f"field_bugs#{bug.name}",
        "historyId": f"field-bug-{bug.name}",
        # A bug that escapes is the scenario's fault, and says nothing against the product.
        "status": "passed" if trial.caught else "broken",
        "statusDetails": {} if trial.caught else {"message": objection},
        "description": f"{lines}\n\nThe timeline and the steps are those of the run with the bug.",
        "labels": [{"name": "epic", "value": "Field bugs"}],
    }
