"""The whole embedded phone, with real JVMs, driven through appium-python-client. The app is the runtime's specimen."""

import contextlib
import io
import shutil
import socket
import ssl
import time

import pillow_heif
import psutil
import pytest
from PIL import Image
from selenium.common.exceptions import StaleElementReferenceException

from dshm_e2e.core import certificates, until
from dshm_e2e.core.processes import Sandbox
from dshm_e2e.core.sources import ANDROID
from dshm_e2e.phone.apk import build
from dshm_e2e.phone.device import Device, Locator, Session
from dshm_e2e.phone.embedded.console import EmbeddedConsole
from dshm_e2e.phone.embedded.launch import PhoneProcess, prepare

PACKAGE = "dev.specimen"
TRIAL = f"{PACKAGE}/specimen.Trial"
FIELD = "//android.widget.EditText"


class Specimen:
    def __init__(self, sandbox, apk):
        phone = PhoneProcess(sandbox, apks=[apk])
        self.url, self.system = phone.url, phone.child
        self.system.start()
        self.device = Device(Session(self.url, {}), EmbeddedConsole(self.url), PACKAGE)
        self.seen = 0

    def tap(self, text, typed=None):
        if typed is not None:
            self.field().send_keys(typed)
        self.device.screen.tap(Locator.text(text))

    def field(self):
        return self.device.session.driver.find_element("xpath", FIELD)

    def reports(self):
        return self.everything()[self.seen :]

    def everything(self):
        return [line.message for line in self.device.logcat.app_lines() if line.tag == "Specimen"]

    def expect(self, start):
        """Waits for a report that begins so, returns it, and forgets all until then."""
        found = until(repr(start), self.reports, lambda lines: any(line.startswith(start) for line in lines))
        index = next(index for index, line in enumerate(found) if line.startswith(start))
        self.seen += index + 1
        return found[index]

    def forget(self):
        self.seen = len(self.everything())

    def attempt(self, trial, *extras):
        """Has the activity `Trial` do this, and returns what that gave or threw."""
        self.device.session.shell("am", "start", "--activity-clear-task", "-n", TRIAL, "-a", trial, *extras)
        return self.expect("tried: ").removeprefix("tried: ")

    def crash(self):
        return until("a crash", self.device.logcat.crashes)[0].report

    def titles(self):
        return [notification.title for notification in self.device.shade.notifications()]


@pytest.fixture(scope="module")
def apk(tmp_path_factory):
    tree = tmp_path_factory.mktemp("specimen") / "android"
    shutil.copytree(ANDROID, tree)
    shutil.rmtree(tree / "app" / "src", ignore_errors=True)
    shutil.copytree(tree / "runtime" / "src" / "specimen", tree / "app" / "src")
    prepare([built := build.apk(tree)])
    return built


@pytest.fixture(scope="module")
def specimen(apk):
    with Sandbox() as sandbox:
        yield Specimen(sandbox, apk)


@pytest.fixture
def app(specimen):
    """On screen, in whatever process the last test left: a new one takes seconds."""
    specimen.device.radios.reset()
    specimen.device.app.allow_notifications()
    specimen.device.app.launch()
    specimen.forget()
    return specimen


@pytest.fixture
def fresh(specimen):
    specimen.device.reset()
    specimen.forget()
    specimen.device.app.launch()
    yield specimen
    specimen.device.reset()


@pytest.fixture
def server():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.settimeout(30)
        yield listener


def connect(app, server):
    app.tap("Listen", f"127.0.0.1:{server.getsockname()[1]}")
    peer, _ = server.accept()
    peer.settimeout(30)
    peer.sendall(b"hello\n")
    app.expect("heard hello")
    return peer


def test_typed_text_is_on_the_screen(app):
    text = 'Привет <b> & "you" 🙂'
    app.field().send_keys(text)
    assert text in app.device.screen.texts()
    app.field().clear()
    assert app.field().text == "Input"


def test_screenshot_shows_the_app(app):
    picture = Image.open(io.BytesIO(app.device.screen.screenshot()))
    assert picture.size == (618, 1338)
    assert len(picture.getcolors(2**24)) > 50


def test_dialogs_and_menus_are_windows_of_their_own(app):
    field = app.field()
    app.tap("Confirm")
    assert app.device.screen.texts() == ["Yes"]
    with pytest.raises(StaleElementReferenceException):
        field.click()
    app.tap("Yes")
    app.expect("confirmed")
    app.tap("Menu")
    app.tap("Item")
    app.expect("chosen")
    app.tap("Confirm")
    app.device.screen.back()
    app.device.screen.find(Locator.text("Menu"))


def test_long_press_and_scrolling(app):
    app.device.screen.long_press(Locator.text("Wait"))
    app.expect("held Wait")
    assert not app.device.screen.shows(Locator.text("Spare 19"))
    app.tap("Spare 19")
    app.expect("spare 19")
    app.device.screen.find(Locator.text("Ask"), scroll=True)


def test_delayed_messages_run_by_themselves(app):
    app.tap("Wait")
    app.expect("waited")


def test_back_leaves_the_app_running(app):
    pid = app.device.app.pid()
    app.device.screen.back()
    app.expect("stopped")
    assert not app.device.app.is_on_screen()
    app.device.app.launch()
    assert (app.reports(), app.device.app.pid()) == (["resumed"], pid)


def test_tapping_a_notification_delivers_its_intent(app):
    app.tap("Notify", "the news")
    app.device.app.go_home()
    (notification,) = app.device.shade.notifications()
    assert (notification.tag, notification.id, notification.text) == ("news", 2, "the news")
    app.device.shade.tap(notification)
    app.expect("opened the news")
    assert app.titles() == []


def test_radio_switched_off_ends_the_phones_end_and_tells_the_other_nothing(app, server):
    with connect(app, server) as peer:
        app.device.radios.set_network("none")
        app.expect("java.net.SocketException: Software caused connection abort")
        peer.setblocking(False)
        with pytest.raises(BlockingIOError):
            peer.recv(1)
    app.tap("Listen")
    assert "ENETUNREACH" in app.expect("java.net.ConnectException")
    app.tap("Listen at home")
    app.expect("heard myself")


def test_move_to_wifi_leaves_old_sockets_open_and_silent(app, server):
    app.device.radios.set_network("cellular")
    with connect(app, server) as old:
        app.device.radios.set_network("wifi")
        old.sendall(b"too late\n")
        old.shutdown(socket.SHUT_WR)
        before = len(app.everything())
        with connect(app, server):
            assert not {"heard too late", "hung up"} & set(app.everything()[before:])
        old.setblocking(False)
        with pytest.raises(BlockingIOError):
            old.recv(1)


def test_doze_takes_the_network_from_an_app_in_the_background(app, server):
    with connect(app, server):
        app.device.app.go_home()
        app.device.settings.enter_doze()
        until("the socket to die", app.reports, lambda lines: any("connection abort" in line for line in lines))
        app.expect("blocked true")
        app.device.settings.leave_doze()
        app.expect("blocked false")


def test_names_other_than_localhost_do_not_resolve(app):
    app.tap("Listen", "computer.invalid:1")
    assert "dials only loopback" in app.expect("java.net.ConnectException")


@pytest.mark.parametrize(
    ("trusted", "outcome"), [(True, "shook hands"), (False, "javax.net.ssl.SSLHandshakeException")]
)
def test_default_trust_follows_the_network_security_config(app, server, tmp_path, trusted, outcome):
    identity = certificates.issue(tmp_path, "peer", ["127.0.0.1"], issuer=certificates.authority() if trusted else None)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(identity.certificate, identity.key)
    app.tap("Handshake", str(server.getsockname()[1]))
    with server.accept()[0] as peer, contextlib.suppress(OSError):
        context.wrap_socket(peer, server_side=True).close()
    app.expect(outcome)


def test_picked_heif_is_decoded_upright(app):
    stored = Image.new("RGB", (256, 128), "blue")
    stored.paste("red", (0, 64, 128, 128))
    exif = Image.Exif()
    exif[0x0112] = 6  # To be turned clockwise, which brings the red corner to the top left.
    stored.info["exif"] = exif.tobytes()
    pillow_heif.register_heif_opener()
    stored.save(file := io.BytesIO(), "HEIF", quality=90)
    app.device.files.push("a.heic", file.getvalue())
    app.tap("Pick")
    app.device.files.pick("a.heic")
    _, name, kind, size, colour = app.expect("picked ").split()
    assert (name.removesuffix(".heic").isdecimal(), kind, size) == (True, "image/heic", "64x128")
    red, green, blue = bytes.fromhex(colour[-6:])
    assert red > 240
    assert max(green, blue) < 16


def test_corrupt_heif_fails_as_on_android(app):
    app.device.files.push("bad.heic", b"\0\0\0\x18ftypheic" + bytes(100))
    app.tap("Pick")
    app.device.files.pick("bad.heic")
    app.expect("android.graphics.ImageDecoder$DecodeException")


def test_the_date_can_jump(app):
    day_s = 86_400
    app.device.clock.jump(day_s)
    app.tap("Date")
    readings_ms = app.expect("date").split()[1:]
    app.device.clock.reset()
    assert [round((int(ms) / 1000 - time.time()) / day_s) for ms in readings_ms] == [1, 1, 1]


@pytest.mark.parametrize(
    ("trial", "outcome", "later"),
    [
        ("maker", "the factory", None),
        ("messenger", "true", "reply 42"),
        ("binder in an intent", "specimen.Doubler", "reply 7"),
        ("ordered", "Unit", "last got sent registered declared"),
        ("pending", "Unit", "declared got null"),
        ("no flag", "SecurityException: dev.specimen: One of RECEIVER_EXPORTED or RECEIVER_NOT_EXPORTED", None),
        ("late dialog", "Unit", "android.view.WindowManager$BadTokenException"),
        ("battery", "100", None),
        ("no such activity", "ActivityNotFoundException: No Activity found to handle Intent { act=nothing }", None),
        ("library", "UnsatisfiedLinkError: The embedded phone does not model native libraries", None),
        ("library file", "does not model native libraries, and the app loads /sums.so", None),
    ],
)
def test_components_work_or_say_why_not(app, trial, outcome, later):
    assert outcome in app.attempt(trial)
    if later:
        app.expect(later)


def test_an_activity_that_ends_lets_go_of_the_service_that_it_bound(app):
    app.attempt("messenger")
    app.expect("reply 42")
    app.device.screen.back()
    app.expect("doubler destroyed")


def test_the_shell_gives_extras_their_types_and_prints_the_result_of_a_broadcast(app):
    extras = "--el a 1 --ef b 1.5 --eu c x:y --eia d 1,2 --esal e x,y --ez f true --esn g"
    assert app.attempt("extras", *extras.split()) == "[Long, Float, StringUri, int[], ArrayList, Boolean, null]"
    printed = app.device.session.shell("am", "broadcast", "-n", f"{PACKAGE}/specimen.Appender")
    assert 'Broadcast completed: result=0, data="null declared"' in printed


def test_the_app_and_the_shell_share_the_settings(app):
    shell = app.device.session.shell
    shell("settings", "put", "global", "colour", "red")
    assert app.attempt("read setting") == "red"
    assert "SecurityException" in app.attempt("write setting")
    shell("pm", "grant", PACKAGE, "android.permission.WRITE_SECURE_SETTINGS")
    assert app.attempt("write setting") == "true"
    assert shell("settings", "get", "secure", "colour").strip() == "green"


def test_showing_a_web_view_crashes_with_the_reason(fresh):
    fresh.attempt("web")
    assert "The embedded phone does not model a WebView" in fresh.crash()


def test_saved_state_too_large_for_the_system_crashes_the_app_once_it_is_out_of_sight(fresh):
    fresh.attempt("save", "--ei", "bytes", "510000")
    fresh.device.app.go_home()
    fresh.device.activities.wait_until_stopped()
    fresh.attempt("save", "--ei", "bytes", "530000")
    fresh.device.screen.rotate(landscape=True)
    fresh.expect("tried: 530000")
    assert fresh.device.logcat.crashes() == []
    fresh.device.app.go_home()
    assert "TransactionTooLargeException: data parcel size 530" in fresh.crash()


def test_a_new_configuration_recreates_the_activity_with_its_state(fresh):
    fresh.field().send_keys("kept")
    fresh.expect("created en_US 1 false 1.0")
    fresh.device.app.set_locale("ru-RU")
    fresh.device.settings.set_dark_mode(True)
    fresh.device.settings.set_font_scale(1.5)
    fresh.device.screen.rotate(landscape=True)
    fresh.expect("created ru_RU 2 true 1.5")
    assert fresh.field().text == "kept"
    assert Image.open(io.BytesIO(fresh.device.screen.screenshot())).size == (1338, 618)


def test_killed_app_keeps_only_its_files_keys_and_saved_state(fresh):
    fresh.tap("Seal", "secret")
    fresh.tap("Work")
    fresh.expect("started by button")
    fresh.device.app.go_home()
    fresh.expect("stopped")

    pid = fresh.device.app.kill()

    assert not psutil.pid_exists(pid)
    fresh.expect("started by null")
    assert fresh.titles() == ["Working"]
    fresh.device.app.launch()
    assert fresh.field().text == "secret"
    fresh.tap("Unseal")
    fresh.expect("unsealed secret")

    fresh.device.app.reset()
    fresh.device.app.launch()
    fresh.tap("Unseal")
    fresh.expect("key false, file false")


def test_a_jvm_that_dies_unasked_is_a_death_like_any_other(fresh):
    first = fresh.device.app.pid()
    before = time.time()
    psutil.Process(first).kill()
    (death,) = until("a death", fresh.device.logcat.process_deaths)
    assert (death.pid, death.by_system) == (first, False)
    assert before - 0.01 <= death.time <= time.time()

    fresh.device.app.launch()
    second = fresh.device.app.pid()
    fresh.device.app.force_stop()
    assert [death.pid for death in fresh.device.logcat.process_deaths()] == [first, second]


def test_service_type_forbidden_at_boot_crashes(fresh):
    fresh.device.reboot()
    assert "FGS type dataSync not allowed to start from BOOT_COMPLETED!" in fresh.crash()


@pytest.mark.parametrize(
    ("button", "thread", "exception"),
    [
        ("Crash", "doomed", "java.lang.IllegalStateException: on purpose"),
        ("Dial on main", "main", "android.os.NetworkOnMainThreadException"),
        ("Give up", "main", "ForegroundServiceDidNotStartInTimeException"),
    ],
)
def test_uncaught_exception_is_logged_and_ends_the_process(fresh, server, button, thread, exception):
    pid = fresh.device.app.pid()
    fresh.tap(button, str(server.getsockname()[1]))
    report = fresh.crash()
    assert f"FATAL EXCEPTION: {thread}" in report
    assert exception in report
    assert not psutil.pid_exists(pid)
    assert [death.pid for death in fresh.device.logcat.process_deaths()] == [pid]
    assert not fresh.device.app.is_on_screen()


def test_permission_is_asked_in_a_dialog(specimen):
    specimen.device.session.shell("pm", "clear", PACKAGE)
    specimen.device.app.launch()
    specimen.tap("Notify")
    assert specimen.titles() == []
    specimen.tap("Ask")
    specimen.tap("Allow")
    specimen.expect("permission [0]")
    specimen.tap("Notify")
    assert specimen.titles() == ["News"]
    specimen.device.shade.dismiss(*specimen.device.shade.notifications())


def test_no_jvm_outlives_the_system(sandbox, apk):
    phone = Specimen(sandbox, apk)
    phone.device.app.launch()
    system = psutil.Process(phone.device.app.pid()).parent()
    jvms = system.children()
    assert len(jvms) == 2
    system.kill()
    until("the JVMs to exit", lambda: [jvm for jvm in jvms if _runs(jvm)], lambda running: not running)


def _runs(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def open_later(app):
    app.device.session.shell("am", "start", "-n", f"{PACKAGE}/specimen.Later")
    app.device.screen.find(Locator.text("Recall"))


def test_alarms_jobs_and_switches_outlive_the_process(fresh):
    app, device = fresh, fresh.device
    open_later(app)
    app.tap("Exact")
    app.expect("Exact: java.lang.SecurityException")
    app.tap("Unmetered")
    app.expect("unmetered came")
    app.tap("Alarms")
    app.tap("Job")
    app.expect("job began sweep")

    device.app.kill()
    app.expect("job began sweep")
    open_later(app)
    app.tap("Recall")
    app.expect("Recall: [true, true] 1 [sweep]")
    device.radios.set_network("cellular")
    app.expect("job stopped 7")
    app.expect("job's service ended")
    device.clock.jump(3600)
    app.expect("bell rang 0")

    app.tap("Alarms")
    device.clock.jump(3600)
    until("both kinds to ring", app.reports, lambda lines: {"listener rang", "bell rang 1"} <= set(lines))
    assert app.everything().count("bell rang 1") == 1


def test_virtual_nodes_can_be_read_and_tapped(app):
    open_later(app)
    picker = Locator("the picker's numbers", "parent::android.widget.NumberPicker[@scrollable='true']")
    assert app.device.screen.texts(picker) == ["9", "0", "1"]
    app.tap("1")
    until("the picker to turn", lambda: app.device.screen.texts(picker) == ["0", "1", "2"])
    app.expect("picked 1")
    app.device.screen.back()
