from types import SimpleNamespace

import pytest

from dshm_e2e.mobile.faults import upgrades


@pytest.mark.parametrize(
    ("code", "key", "refusal"),
    [
        (20, "ours", None),
        (21, "ours", None),
        (19, "ours", "its version code 19 is below the earlier release's 20"),
        (21, "new", "it is signed with another key than the earlier release"),
    ],
)
def test_what_android_takes_as_an_update(monkeypatch, code, key, refusal):
    monkeypatch.setattr(upgrades.contents, "signers", lambda path: {path})
    earlier, latest = SimpleNamespace(version_code=20, path="ours"), SimpleNamespace(version_code=code, path=key)
    assert upgrades.refusal(earlier, latest) == refusal
