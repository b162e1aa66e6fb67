"""Opens every activity that ApiDemos declares, and counts those that draw. The screenshots stay in `--basetemp`."""

import contextlib
import io
import re

import pytest
from lxml import etree
from PIL import Image, ImageChops
from selenium.common.exceptions import WebDriverException

from dshm_e2e.core import Failed, until
from dshm_e2e.core.processes import Sandbox
from dshm_e2e.phone.device import Locator, Session
from dshm_e2e.phone.device.screen import Screen
from dshm_e2e.phone.embedded.launch import PhoneProcess, prepare
from dshm_e2e.phone.embedded.process import package_reader

PACKAGE = "io.appium.android.apis"
TARGET_SHARE = 0.9
KEYCODE_HOME = 3
CONTENT = "android:id/content"
# A theme's gradient is no picture.
FAINTEST_EDGE = 8
FADE_IN_S = 10
BAR_PX = 36
# A dialog's frame reaches this far into its content.
FRAME_PX = 2
BLANK = "blank"

# What the app itself gives these when it starts them.
EXTRAS = {
    "app.FragmentLayout$DetailsActivity": "--ei index 0",
    "appwidget.ExampleAppWidgetConfigure": "--ei appWidgetId 1",
    "media.MediaPlayerDemo_Audio": "--ei media 3",
    "os.SmsReceivedDialog": "--es unused extras",
}
# They start as an empty sheet.
DRAWING_BOARDS = ("graphics.FingerPaint", "graphics.TouchPaint")
# They show only what is typed into their action bar.
SEARCHES = ("app.ActionBarUsage", "view.SearchViewActionBar", "view.SearchViewAlwaysVisible")
# The first time, it shows another activity that asks for a text.
ASKS_FIRST = "app.RedirectMain"
# It opens a dialog seconds later, which is a crash if it has ended by then.
LAST = "graphics.PurgeableBitmap"

# By reason: a part of what is seen, and the activities.
FAILING = {
    "OpenGL, video and the camera need a surface": (
        BLANK,
        """graphics.CameraPreview graphics.CompressedTextureActivity graphics.CubeMapActivity
        graphics.FrameBufferObjectActivity graphics.GLES20Activity graphics.GLSurfaceViewActivity graphics.kube.Kube
        graphics.MatrixPaletteActivity graphics.spritetext.SpriteTextActivity graphics.TouchRotateActivity
        graphics.TranslucentGLSurfaceViewActivity graphics.TriangleActivity graphics.WindowSurface
        media.MediaPlayerDemo_Video media.VideoViewDemo os.RotationVectorDemo""",
    ),
    "It shows a WebView": ("does not model a WebView", "view.Focus1 view.WebView1 view.WebView2"),
    "The phone has no contacts to list": (BLANK, "app.QuickContactsDemo view.ExpandableList2 view.List2 view.List3"),
    "All that it shows is in the action bar": (
        BLANK,
        "app.ActionBarMechanics app.ActionBarSettingsActionProviderActivity",
    ),
    "It shows only animations": (BLANK, "animation.BouncingBalls"),
    "It gets no media player, and says nothing": (BLANK, "media.MediaPlayerDemo_Audio"),
    "It gets no media player, and crashes": ('"this.mMediaPlayer" is null', "media.AudioFxDemo"),
    "It takes a speech recogniser for granted": ("sendOrderedBroadcast", "app.VoiceRecognition"),
    "Android refuses its world-readable file": ("PubliclyAccessibleFile", "app.ActionBarShareActionProviderActivity"),
    "Its buffer is too small for its bitmap": ("Buffer not large enough", "graphics.BitmapPixels"),
    "It draws a bitmap that was not decoded": ('"bitmap" is null', "graphics.BitmapDecode"),
}
LISTED = {name: sign for sign, names in FAILING.values() for name in names.split()}


def look(session, name, screenshots):
    """Nothing if it opens and draws, or else what went wrong."""
    session.mobile("pressKey", keycode=KEYCODE_HOME)
    session.shell("logcat", "-c")
    extras = EXTRAS.get(name, "").split()
    session.root_shell("am", "start", "-W", "--activity-clear-task", "-n", f"{PACKAGE}/.{name}", *extras)
    if name in DRAWING_BOARDS:
        sheet = session.driver.find_element("id", CONTENT)
        session.mobile("swipeGesture", elementId=sheet.id, direction="down", percent=0.2)
    if name in SEARCHES:
        screen = Screen(session)
        screen.tap(Locator.description("Search") | Locator.id(f"{PACKAGE}:id/action_search"))
        screen.fill(Locator.id("android:id/search_src_text"), "cheese")
    if name == ASKS_FIRST:
        session.driver.find_element("id", f"{PACKAGE}:id/apply").click()

    def problem():
        return judge(session, name, screenshots / f"{name}.png")

    if name not in LISTED:
        with contextlib.suppress(Failed):
            return until("a picture", problem, lambda seen: seen != BLANK, within_s=FADE_IN_S)
    return problem()


def judge(session, name, file):
    source = etree.fromstring(session.driver.page_source.encode())
    try:
        file.write_bytes(png := session.driver.get_screenshot_as_png())
    except WebDriverException as error:
        return error.msg
    log = session.shell("logcat", "-d").splitlines()
    if crash := [line.partition("AndroidRuntime: ")[2] for line in log if " E AndroidRuntime" in line]:
        return "\n".join(crash[2:8])
    if f"{PACKAGE}/{PACKAGE}.{name}}}" not in session.shell("dumpsys", "window"):
        return "not resumed"
    picture = Image.open(io.BytesIO(png)).convert("RGB")
    return None if has_edges(picture.crop(content_bounds(source, picture.height))) else BLANK


def content_bounds(source, height):
    """Of what lies between the bars, and above a toast, which may be another activity's."""
    bounds = source.xpath(f"//*[@resource-id='{CONTENT}']/@bounds") or source.xpath("//@bounds")
    left, top, right, bottom = map(int, re.findall(r"-?\d+", bounds[0]))
    lowest = height * 3 // 4 if source.xpath("//android.widget.Toast") else height - BAR_PX
    return left + FRAME_PX, max(top, BAR_PX) + FRAME_PX, right - FRAME_PX, min(bottom, lowest) - FRAME_PX


def has_edges(picture):
    width, height = picture.size
    change = ImageChops.difference(picture.crop((0, 0, width - 1, height - 1)), picture.crop((1, 1, width, height)))
    return any(most >= FAINTEST_EDGE for _, most in change.getextrema())


@pytest.fixture(scope="module")
def outcomes(api_demos, tmp_path_factory):
    prepare([api_demos])
    declared = package_reader.read(api_demos).manifest.activities.values()
    names = [each.name.removeprefix(f"{PACKAGE}.") for each in declared if each.name == each.class_name]
    screenshots = tmp_path_factory.mktemp("screenshots")
    with Sandbox() as sandbox:
        phone = PhoneProcess(sandbox, apks=[api_demos])
        phone.child.start()
        session = Session(phone.url, {})
        session.shell("pm", "install", "-g", f"/data/app/{PACKAGE}/base.apk")
        names.sort(key=LAST.__eq__)
        return {name: look(session, name, screenshots) for name in names}


def test_exactly_the_listed_activities_fail_and_each_for_its_reason(outcomes):
    failing = {name: seen for name, seen in outcomes.items() if seen}
    unexplained = {name: seen for name, seen in failing.items() if name not in LISTED or LISTED[name] not in seen}
    cured = LISTED.keys() - failing.keys()
    assert [unexplained, cured] == [{}, set()], f"Unexplained: {unexplained}\nListed, but working: {cured}"


def test_nine_in_ten_open_and_draw(outcomes):
    drawn = sum(seen is None for seen in outcomes.values())
    print(f"{drawn} of {len(outcomes)} activities open and draw")
    assert drawn >= TARGET_SHARE * len(outcomes) > 0
