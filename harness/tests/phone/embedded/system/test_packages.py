import pytest

from dshm_e2e.phone.embedded.system import permissions
from dshm_e2e.phone.embedded.system.packages import InstallFailed, InstallOptions

PROVIDER = """<manifest xmlns:android="http://schemas.android.com/apk/res/android" package="{}">
<uses-sdk android:targetSdkVersion="36"/>
<application><provider android:name=".Files" android:authorities="own.{};shared"/></application></manifest>"""


@pytest.mark.parametrize(
    ("changes", "options", "code"),
    [
        ({"signer": "theirs"}, {}, "UPDATE_INCOMPATIBLE"),
        ({"version_code": -1}, {}, "VERSION_DOWNGRADE"),
        ({"version_code": -1}, {"allow_downgrade": True}, "VERSION_DOWNGRADE"),
        ({"target_sdk": 23}, {}, "DEPRECATED_SDK_VERSION"),
        ({}, {"replace": False}, "ALREADY_EXISTS"),
    ],
)
def test_a_refused_update_leaves_the_app_running(android, changes, options, code):
    before = android.app.package
    with pytest.raises(InstallFailed, match=rf"^Failure \[INSTALL_FAILED_{code}: "):
        android.install(android.package(**changes), InstallOptions(**options))
    assert (android.app.package, android.app.process.pid) == (before, 100)


def test_an_update_keeps_data_keys_and_the_grants_that_are_still_asked_for(android):
    app = android.app
    (app.data / "draft").write_text("kept")
    app.keys["alias"] = "key"
    android.install(android.package(version_code=2), InstallOptions())
    assert ((app.data / "draft").read_text(), app.keys, app.process.pid) == ("kept", {"alias": "key"}, None)
    assert (app.manifest.version_code, app.notifications.enabled) == (2, True)

    android.install(android.package(version_code=3, permissions=frozenset()), InstallOptions())
    android.install(android.package(version_code=4), InstallOptions())
    assert not app.permissions.held(permissions.POST_NOTIFICATIONS)


def test_after_uninstalling_anybody_may_take_the_name_and_finds_nothing(android):
    (android.app.data / "draft").write_text("secret")
    android.uninstall(android.app)
    other = android.install(android.package(signer="theirs"), InstallOptions())
    assert (list(other.data.iterdir()), android.app.data.exists(), android.app.process.pid) == ([], False, None)


def test_two_apps_cannot_share_an_authority(android):
    android.install(android.package(PROVIDER.format("c.d", 1)), InstallOptions())
    with pytest.raises(InstallFailed, match="CONFLICTING_PROVIDER"):
        android.install(android.package(PROVIDER.format("e.f", 2)), InstallOptions())


def test_one_app_is_in_front_at_a_time(android):
    other = android.install(android.package(package="c.d"), InstallOptions())
    other.open()
    assert (android.front, android.app.limits.visible) == (other, False)
    android.go_home()
    assert android.front is None
