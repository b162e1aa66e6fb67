from pathlib import Path
from types import SimpleNamespace

import pytest

from dshm_e2e.core import Broken
from dshm_e2e.phone.device import Unsupported
from dshm_e2e.run.options import Options
from dshm_e2e.run.upgrades import earlier

OLD, NEW = SimpleNamespace(path=Path("old.apk")), SimpleNamespace(path=Path("new.apk"))


def test_a_last_release_that_cannot_be_had_is_not_run_and_stops_nothing_else(monkeypatch):
    monkeypatch.setattr(earlier, "LAST_RELEASE", "no-such-release")
    earlier.require_named(Options())
    with pytest.raises(Unsupported, match=r"it needs the last release, but .*no-such-release"):
        earlier.app(Options())


@pytest.mark.parametrize(
    ("given", "error"),
    [("no-such-ref", "--upgrade-from: .*no-such-ref"), ("none.APK", "none.APK, which is not an APK")],
)
def test_what_the_option_names_must_be_there(invoke, tmp_path, given, error):
    with pytest.raises(Broken, match=error):
        invoke("release-report", f"--upgrade-from={given}", f"--out={tmp_path}/out")
    assert not any(tmp_path.iterdir())


@pytest.mark.parametrize(("given", "kind"), [(None, Unsupported), ("v1", Broken)])
def test_another_key_than_ours_is_explained_with_the_way_round(monkeypatch, given, kind):
    monkeypatch.setattr(earlier.contents, "signers", lambda path: {path.name})
    earlier.require_updatable(Options(upgrade_from=given), OLD, OLD)
    with pytest.raises(kind, match=r"new\.apk is signed with another key .* --upgrade-from FILE"):
        earlier.require_updatable(Options(upgrade_from=given), OLD, NEW)
