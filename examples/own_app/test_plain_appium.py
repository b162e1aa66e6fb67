"""The same app, driven by Appium's own client, as on any other phone."""

import pytest
from appium import webdriver
from appium.options.android import UiAutomator2Options
from appium.webdriver.common.appiumby import AppiumBy

from dshm_e2e.core.processes import Sandbox
from dshm_e2e.phone.embedded.launch import PhoneProcess, prepare

from . import build


@pytest.fixture
def url():
    """A phone with no app, as `dshm-e2e phone --empty` serves one."""
    prepare([build.apk()])
    with Sandbox() as sandbox:
        phone = PhoneProcess(sandbox)
        phone.child.start()
        yield phone.url


def test_notes_are_typed_listed_and_scrolled(url):
    options = UiAutomator2Options().load_capabilities({"appium:app": str(build.apk())})
    with webdriver.Remote(url, options=options) as driver:

        def find(selector):
            return driver.find_element(AppiumBy.ANDROID_UIAUTOMATOR, selector)

        driver.implicitly_wait(60)
        note, send = find('new UiSelector().resourceId("note")'), find('new UiSelector().resourceId("send")')
        note.send_keys("Привет 🙂")
        assert (note.text, send.is_enabled()) == ("Привет 🙂", True)
        note.clear()
        assert (note.text, send.is_enabled()) == ("", False)

        for number in range(14):
            note.send_keys(f"Note {number}")
            send.click()
        find('new UiSelector().text("Note 13")')
        assert 'text="Note 0"' not in driver.page_source
        oldest = find('new UiScrollable(new UiSelector().resourceId("notes")).scrollTextIntoView("Note 0")')
        assert oldest.is_displayed()
