import subprocess
import sys

import pytest

from dshm_e2e.core import Broken, sources
from dshm_e2e.run import patching
from dshm_e2e.run.field_bugs import catalog

BUG = catalog.find("not-sticky")
SERVICE = "app/src/main/kotlin/dev/dshmobile/app/data/NotificationService.kt"


@pytest.fixture(autouse=True)
def _own_cache(tmp_path, monkeypatch):
    """Inside a repository, where a careless `git apply` does nothing."""
    subprocess.run(["git", "init", "--quiet", tmp_path], check=True)
    monkeypatch.setenv("DSHM_CACHE", str(tmp_path / "cache"))


@pytest.fixture(scope="module")
def scenarios():
    listing = [sys.executable, "-m", "pytest", "--collect-only", "--quiet", f"--rootdir={sources.SCENARIOS}"]
    assert len(catalog.names()) >= 17
    return subprocess.run([*listing, sources.SCENARIOS], capture_output=True, text=True).stdout.splitlines()


@pytest.mark.parametrize("name", catalog.names())
def test_every_patch_applies_and_names_a_scenario_that_exists(name, scenarios):
    bug = catalog.find(name)
    assert patching.tree([bug.patch]) != patching.SourceTree()
    assert bug.scenario in scenarios


def test_a_patch_as_windows_saves_it_works_and_leaves_the_source_alone(tmp_path):
    typed = BUG.patch.read_text().replace("Symptom:", "\nsymptom:").replace("Scenario:", "\nSCENARIO:").rstrip("\n")
    (file := tmp_path / "mine.patch").write_text(typed, encoding="utf-8-sig", newline="\r\n")

    assert (catalog.find(str(file)).symptom, catalog.find(str(file)).scenario) == (BUG.symptom, BUG.scenario)
    assert "START_NOT_STICKY" in (patching.tree([file]).android / SERVICE).read_text()
    assert "START_NOT_STICKY" not in (sources.ANDROID / SERVICE).read_text()


@pytest.mark.parametrize(
    ("content", "said"),
    [
        (None, "No such file"),
        (b"Just words", "does not apply"),
        (BUG.patch.read_text().encode("utf-16"), "not UTF-8"),
        (BUG.patch.read_bytes().replace(b"return START_STICKY", b"return 1"), "does not apply"),
        (BUG.patch.read_bytes().replace(b"/android/", b"/docs/"), "changes nothing"),
    ],
    ids=["missing", "no diff", "UTF-16", "stale", "elsewhere"],
)
def test_a_bad_patch_is_refused_with_its_cause(tmp_path, content, said):
    file = tmp_path / "bad.patch"
    if content:
        file.write_bytes(content)
    with pytest.raises(Broken, match=said):
        patching.tree([file])


def test_a_wrong_name_or_a_missing_header_is_explained(tmp_path):
    with pytest.raises(Broken, match="Did you mean not-sticky"):
        catalog.find("not_stiky")
    (file := tmp_path / "mine.patch").write_text(BUG.patch.read_text().replace("Expect:", "Except:"))
    with pytest.raises(Broken, match="lacks `Expect: …`"):
        catalog.find(str(file))
