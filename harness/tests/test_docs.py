import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", ROOT / "CHANGELOG.md", *sorted((ROOT / "docs").glob("*.md"))]


def example(page):
    code = re.search(r"```python\n(.*?)```", (ROOT / page).read_text(), re.DOTALL)[1]
    return code[code.index("def test_") :]


def test_the_example_that_teaches_is_a_scenario_that_runs():
    assert example("docs/scenarios.md") in (ROOT / "scenarios/test_process_kill.py").read_text()


def test_the_readme_shows_lines_of_that_scenario_in_their_order():
    lines = iter(example("docs/scenarios.md").splitlines())
    assert all(line in lines for line in example("README.md").splitlines())


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []
