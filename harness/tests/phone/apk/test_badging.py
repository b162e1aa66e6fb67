from dshm_e2e.core.sources import ANDROID
from dshm_e2e.phone.apk import badging, resources


def test_only_the_debug_build_holds_the_test_authority():
    debug, release = (badging.examine(resources.linked(ANDROID, variant).apk) for variant in ("debug", "release"))
    assert (debug.trusts_test_authority, release.trusts_test_authority) == (True, False)
    assert (release.package, release.version, release.label) == ("dev.dshmobile.app", "0.9.3", "DSH Mobile")
