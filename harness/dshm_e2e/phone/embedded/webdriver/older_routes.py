"""The routes that the server still has beside a `mobile:` command, and that some clients use."""

from collections.abc import Mapping
from typing import Any

from dshm_e2e.phone.embedded.webdriver.commands.apps import component

DEVICE = "/appium/device"
ROUTES = {
    ("POST", f"{DEVICE}/activate_app"): "activateApp",
    ("POST", f"{DEVICE}/app_installed"): "isAppInstalled",
    ("POST", f"{DEVICE}/app_state"): "queryAppState",
    ("GET", f"{DEVICE}/current_activity"): "getCurrentActivity",
    ("GET", f"{DEVICE}/current_package"): "getCurrentPackage",
    ("GET", f"{DEVICE}/display_density"): "getDisplayDensity",
    ("POST", f"{DEVICE}/get_clipboard"): "getClipboard",
    ("POST", f"{DEVICE}/hide_keyboard"): "hideKeyboard",
    ("POST", f"{DEVICE}/install_app"): "installApp",
    ("GET", f"{DEVICE}/is_keyboard_shown"): "isKeyboardShown",
    ("POST", f"{DEVICE}/is_locked"): "isLocked",
    ("POST", f"{DEVICE}/keyevent"): "pressKey",
    ("POST", f"{DEVICE}/long_press_keycode"): "pressKey",
    ("POST", f"{DEVICE}/open_notifications"): "openNotifications",
    ("POST", f"{DEVICE}/press_keycode"): "pressKey",
    ("POST", f"{DEVICE}/pull_file"): "pullFile",
    ("POST", f"{DEVICE}/push_file"): "pushFile",
    ("POST", f"{DEVICE}/remove_app"): "removeApp",
    ("POST", f"{DEVICE}/start_activity"): "startActivity",
    ("GET", f"{DEVICE}/system_bars"): "getSystemBars",
    ("GET", f"{DEVICE}/system_time"): "getDeviceTime",
    ("POST", f"{DEVICE}/system_time"): "getDeviceTime",
    ("POST", f"{DEVICE}/terminate_app"): "terminateApp",
    ("POST", "/appium/app/background"): "backgroundApp",
    ("POST", "/alert/accept"): "acceptAlert",
    ("POST", "/alert/dismiss"): "dismissAlert",
}
RENAMED = {"bundleId": "appId", "path": "remotePath", "data": "payload"}


def arguments(path: str, body: Mapping[str, Any]) -> dict[str, object]:
    """The body, as the route's `mobile:` command takes it."""
    given = {RENAMED.get(name, name): value for name, value in body.items() if value is not None}
    if isinstance(given.get("options"), dict):
        given |= given.pop("options")
    if path.endswith("long_press_keycode"):
        given["isLongPress"] = True
    if path.endswith("start_activity"):
        return {
            "component": component(str(given.get("appPackage")), str(given.get("appActivity"))),
            "wait": True,
            "stop": given.get("dontStopAppOnReset") not in (True, "true"),
            "action": given.get("intentAction"),
            "categories": given.get("intentCategory"),
            "flags": given.get("intentFlags"),
            "intent": given.get("optionalIntentArguments"),
        }
    return given
