import pytest

APP = "a.b"
NOTIFICATIONS = "android.permission.POST_NOTIFICATIONS"


@pytest.fixture
def saved(android):
    """A file of the app that is installed and running."""
    (file := android.app.data / "saved").touch()
    return file


async def test_a_session_that_names_no_app_touches_none(phone, android, saved):
    pid = android.app.process.pid
    await phone.open()
    await phone.ask("DELETE", "")
    assert (android.app.process.pid, saved.exists()) == (pid, True)


async def test_by_default_the_app_is_wiped_started_and_at_the_end_stopped(phone, android, saved):
    pid = android.app.process.pid
    await phone.open(appPackage=APP)
    assert android.app.process.pid not in (None, pid)
    assert (android.front, saved.exists(), android.app.permissions.held(NOTIFICATIONS)) == (android.app, False, False)
    await phone.ask("DELETE", "")
    assert android.app.process.pid is None


async def test_no_reset_leaves_a_running_app_as_it_is(phone, android, saved, apk):
    pid, package = android.app.process.pid, android.app.package
    await phone.open(app=apk(version_code=9), noReset=True)
    await phone.ask("DELETE", "")
    assert (android.app.process.pid, android.app.package, saved.exists()) == (pid, package, True)
    await phone.open(appPackage=APP, noReset=True, forceAppLaunch=True, shouldTerminateApp=True)
    assert android.app.process.pid not in (None, pid)
    await phone.ask("DELETE", "")
    assert (android.app.process.pid, saved.exists()) == (None, True)


async def test_full_reset_removes_the_app_before_and_after(phone, android, apk):
    assert (await phone.open(app=apk(), fullReset=True, autoGrantPermissions=True))["appPackage"] == APP
    assert android.apps[APP] is not android.app
    assert android.apps[APP].permissions.held(NOTIFICATIONS)
    await phone.ask("DELETE", "")
    assert android.apps == {}


async def test_only_a_newer_version_is_kept_unless_the_install_is_enforced(phone, android, apk):
    async def installed(file, **capabilities):
        await phone.open(app=file, autoLaunch=False, **capabilities)
        assert android.front is None
        return android.apps[APP].package.file.name

    assert await installed(apk("five.apk", version_code=5)) == "five.apk"
    assert await installed(apk("rebuilt.apk", version_code=5, signer="theirs")) == "rebuilt.apk"
    assert await installed(apk("four.apk", version_code=4)) == "rebuilt.apk"
    assert await installed(apk("four.apk", version_code=4), enforceAppInstall=True) == "four.apk"


async def test_other_apps_language_and_orientation(phone, android, apk):
    await phone.open(otherApps=f'["{apk(package="c.d")}"]', language="fr", locale="CA", orientation="LANDSCAPE")
    assert list(android.apps) == [APP, "c.d"]
    assert android.shared.settings.configuration(None)["qualifiers"].startswith("fr-rCA-w892dp")


@pytest.mark.parametrize(
    ("capabilities", "cause"),
    [
        ({"app": "http://127.0.0.1/app.apk"}, "downloads nothing"),
        ({"app": "missing.apk"}, "does not exist"),
        ({"app": __file__}, "not an .apk"),
        ({"appPackage": APP, "otherApps": "missing.apk"}, "does not exist"),
        ({"appPackage": "c.d"}, "'c.d' is not installed"),
        ({"appPackage": APP, "fullReset": True}, "requires an app"),
        ({"noReset": True, "fullReset": True}, "mutually exclusive"),
        ({"appPackage": APP, "language": "fr"}, "both 'language' and 'locale'"),
        ({"appPackage": APP, "autoWebview": True}, "does not model the capability 'autoWebview'"),
        ({"appPackage": APP, "options": {"timeZone": "Asia/Tokyo"}}, "'timeZone'"),
        ({"appPackage": APP, "settings[enableMultiWindows]": True}, "enableMultiWindows"),
        ({"automationName": "Espresso"}, "automationName"),
        ({"platformVersion": 11}, "platformVersion"),
    ],
)
async def test_a_session_that_is_refused_wipes_nothing(phone, saved, capabilities, cause):
    with pytest.raises(phone.refused, match=f"session not created: .*{cause}"):
        await phone.open(**capabilities)
    assert saved.exists()


async def test_the_wanted_activity_must_come(phone):
    await phone.open(appPackage=APP, appActivity="Main", appWaitActivity=".Other, a.b.Ma*")
    with pytest.raises(phone.refused, match=r"'\.Other' never started. The screen shows a\.b/\.Main"):
        await phone.open(appPackage=APP, appWaitActivity=".Other", appWaitDuration=0)
    with pytest.raises(phone.refused, match=r"(?s)session not created.*a\.b\.Other.* does not exist"):
        await phone.open(appPackage=APP, appActivity=".Other")


async def test_a_crash_at_the_start_is_the_reason_given(phone, android, monkeypatch):
    async def crash(*_):
        android.app.process.crash("main", "java.lang.IllegalStateException: too early")

    monkeypatch.setattr(type(android.app.process.handle), "ask", crash)
    with pytest.raises(phone.refused, match=r"(?s)session not created: a\.b died as it started.*too early"):
        await phone.open(appPackage=APP)


@pytest.mark.parametrize("headers", [{"Origin": "null"}, {"Host": "computer.invalid"}])
async def test_a_browser_cannot_have_a_file_run(phone, android, apk, headers):
    with pytest.raises(phone.refused, match="only programs on this computer"):
        await phone.open(headers, app=apk(package="c.d"))
    assert list(android.apps) == [APP]


@pytest.mark.parametrize("server_options", [{"node": True}])
async def test_a_grids_caller_cannot_name_a_file(phone, android, apk):
    file = apk(package="c.d")
    await phone.open()
    for attempt in (
        lambda: phone.mobile("installApp", appPath=file),
        lambda: phone.ask("POST", "/appium/device/install_app", appPath=file),
        lambda: phone.open(app=file),
        lambda: phone.open(app="missing.apk"),
        lambda: phone.open(otherApps=[file]),
    ):
        with pytest.raises(phone.refused, match="reads no file of its computer"):
            await attempt()
    assert list(android.apps) == [APP]


@pytest.mark.parametrize("server_options", [{"node": True, "no_hub": True}])
async def test_a_node_with_no_hub_has_only_local_callers(phone, android, apk):
    await phone.open(app=apk(package="c.d"), autoLaunch=False)
    assert "c.d" in android.apps
