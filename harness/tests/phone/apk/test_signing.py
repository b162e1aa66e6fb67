import shutil
import zipfile

import pytest

from dshm_e2e.core import cache
from dshm_e2e.phone.apk import resources, signing
from dshm_e2e.phone.apk.diagnostics import BuildFailed
from dshm_e2e.phone.apk.signing import Keystore


@pytest.fixture
def sign(small_app, tmp_path):
    sources = small_app("")
    # A name of its own keeps an earlier run's result out of the way.
    return lambda keystore: signing.signed(sources, resources.linked(sources, "release").apk, keystore, tmp_path.name)


def test_a_signed_apk_is_aligned(sign):
    apk = sign(signing.debug_keystore())
    assert b"APK Sig Block 42" in apk.read_bytes()
    with zipfile.ZipFile(apk) as archive:
        table = archive.read("resources.arsc")
    assert apk.read_bytes().index(table) % 4 == 0


def test_a_wrong_password_or_alias_is_explained_without_the_password(sign):
    ours = signing.debug_keystore()
    with pytest.raises(BuildFailed, match="Check it and its password") as refusal:
        sign(Keystore(ours.path, "hunter22"))
    assert "hunter22" not in str(refusal.value)
    with pytest.raises(BuildFailed, match=r"holds \[debug\]"):
        sign(Keystore(ours.path, ours.password, "other"))


def test_the_debug_key_is_private_and_outlives_the_cache_in_which_it_began(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    monkeypatch.setenv("DSHM_CACHE", str(tmp_path / "cache"))
    cache.entry("debug-key", ["1"], lambda target: (target / "debug.p12").write_text("the phones know this one"))
    signing.debug_keystore()

    shutil.rmtree(tmp_path / "cache")

    key = signing.debug_keystore().path
    assert (key.read_text(), key.stat().st_mode & 0o777) == ("the phones know this one", 0o600)
