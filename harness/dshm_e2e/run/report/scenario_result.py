"""One test's result as a value. It travels in a hidden label of Allure's result, so shards and workers carry it."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from pydantic import TypeAdapter

from dshm_e2e.run.report import allure_files
from dshm_e2e.run.report.counts import ByPromise

LABEL = "_result_v1"


@dataclass(frozen=True)
class ScenarioResult:
    name: str
    """The test function's, with its parameters."""
    status: str
    """Allure's: passed, failed, broken or skipped."""
    message: str = ""
    """Why it is red or was not run. Without the last events, since those quote steps that went well."""
    headline: str = ""
    repeat: str = ""
    """The command that runs a red test alone."""
    promises: ByPromise = field(default_factory=dict)
    """Empty if it had no history to judge."""
    node_id: str = ""

    @property
    def first_line(self) -> str:
        return self.message.partition("\n")[0]

    @property
    def broken_promises(self) -> list[str]:
        return [name for name, counts in self.promises.items() if counts.breaches]


JSON = TypeAdapter(ScenarioResult)


def of(entry: allure_files.Entry) -> ScenarioResult:
    """An earlier release's results, and those that stand for field bugs, have no such label."""
    labels = {label["name"]: label.get("value", "") for label in entry.get("labels", ())}
    if LABEL in labels:
        return JSON.validate_json(labels[LABEL])
    bare = ScenarioResult(entry["name"], entry["status"], entry.get("statusDetails", {}).get("message", ""))
    return replace(bare, headline=bare.first_line, node_id=labels.get("_nodeid", bare.name))


def read(directory: Path) -> list[ScenarioResult]:
    return list(map(of, allure_files.read(directory)))
