"""What the embedded phone answers, held against the real Appium server and UiAutomator2 driver."""

import inspect
import json
import re

import aiohttp
import pytest
from pydantic.alias_generators import to_camel

from dshm_e2e.core import toolchain
from dshm_e2e.phone.device.session import CAPABILITIES
from dshm_e2e.phone.embedded.screen.nodes import ViewNode, Window
from dshm_e2e.phone.embedded.webdriver import capabilities, elements, errors, mobile, session, settings
from dshm_e2e.phone.embedded.webdriver.commands.gestures import AREA

FAILING_SCRIPTS = {
    "unknown command": ["mobile: nothing", [{}]],
    "missing parameter": ["mobile: activateApp", [{}]],
    "no radio named": ["mobile: setConnectivity", [{}]],
    "failing program": ["mobile: shell", [{"command": "pidof", "args": ["nothing"]}]],
}
# They are about the choice of a device, adb, web views, or the driver's own apps on the phone.
HARMLESS = re.compile(
    r"(?i)timeout|port$|adb|^avd|chrome|webview|^skip|^key|keyboard$|^disable|^unlock|^(udid|deviceName|webSocketUrl)$"
    r"|^(eventTimings|printPageSourceOnFindFailure|androidDeviceSocket|noSign|nativeWebScreenshot|clearSystemFiles)$"
    r"|^(isHeadless|pageLoadStrategy|remoteAppsCacheLimit|buildToolsVersion|enablePerformanceLogging|mockLocationApp)$"
    r"|^(suppressKillServer|allowOfflineDevices|ignoreHiddenApiPolicyError)$"
)
# The driver runs these without a phone, since each fails before it would need one. `false` stands in for adb.
ASK_THE_DRIVER = """
const { AndroidUiautomator2Driver: Driver } = await import("appium-uiautomator2-driver");
const { METHOD_MAP, errors, getResponseForW3CError } = await import("@appium/base-driver");
const driver = Object.assign(new Driver(), {
  relaxedSecurityEnabled: true,
  adb: { executable: { path: "false", defaultArgs: [] } },
});
const failures = {};
for (const [name, call] of Object.entries(JSON.parse(process.argv[1]))) {
  failures[name] = await driver.execute(...call).catch(getResponseForW3CError);
}
const statuses = Object.values(errors).filter((each) => each.error).map((each) => [each.error(), each.w3cStatus()]);
const routes = [METHOD_MAP, Driver.newMethodMap].flatMap((map) =>
  Object.entries(map).flatMap(([path, verbs]) => Object.keys(verbs).map((verb) => `${verb} ${path}`)));
const capabilities = Object.keys(driver._desiredCapConstraints);
console.log(JSON.stringify({ failures, statuses, routes, capabilities, methods: Driver.executeMethodMap }));
process.exit();
"""


@pytest.fixture(scope="module")
def driver(appium_home):
    command = [toolchain.node_bin() / "node", "--input-type=module", "--eval", ASK_THE_DRIVER]
    printed = toolchain.run([*command, json.dumps(FAILING_SCRIPTS)], cwd=appium_home)
    return json.loads(printed.splitlines()[-1])


@pytest.fixture
def embedded(phone):
    return phone.url


async def ask(method, url, body=None):
    async with aiohttp.ClientSession() as http, http.request(method, url, json=body) as response:
        return response.status, await response.json()


def shape(status, body):
    return status, body["value"]["error"], sorted(body["value"])


@pytest.mark.parametrize(
    ("method", "path", "body"),
    [
        ("GET", "/nothing", None),
        ("GET", "/session/gone/source", None),
        ("DELETE", "/session/gone", None),
        ("POST", "/session/gone/execute/sync", {"script": "mobile: getConnectivity", "args": []}),
    ],
)
async def test_errors_without_a_session_are_the_servers(appium, embedded, method, path, body):
    assert shape(*await ask(method, embedded + path, body)) == shape(*await ask(method, appium.url + path, body))


async def execute(embedded, script, args):
    _, opened = await ask("POST", f"{embedded}/session", {"capabilities": {"alwaysMatch": dict(CAPABILITIES)}})
    url = f"{embedded}/session/{opened['value']['sessionId']}/execute/sync"
    return await ask("POST", url, {"script": script, "args": args})


@pytest.mark.parametrize("name", FAILING_SCRIPTS)
async def test_errors_of_mobile_commands_are_the_drivers(driver, embedded, name):
    assert shape(*await execute(embedded, *FAILING_SCRIPTS[name])) == shape(*driver["failures"][name])


async def test_a_failing_program_is_reported_in_the_drivers_words(driver, embedded):
    words = r"Cannot execute the 'pidof' shell command\. Original error: Command '.*' exited with code 1\. StdOut: "
    for _, body in (
        driver["failures"]["failing program"],
        await execute(embedded, *FAILING_SCRIPTS["failing program"]),
    ):
        assert re.search(words, body["value"]["message"])


def test_each_error_has_the_servers_status(driver):
    assert set(errors.STATUSES.items()) - {tuple(pair) for pair in driver["statuses"]} == set()


def test_it_offers_no_command_or_parameter_that_the_driver_lacks(driver):
    assert mobile.COMMANDS
    for name, (_, command) in mobile.COMMANDS.items():
        known = driver["methods"][f"mobile: {name}"].get("params", {})
        offered = {to_camel(name) for name in inspect.signature(command).parameters} - {"self"}
        offered = offered - {"area"} | set(AREA) if "area" in offered else offered
        assert offered <= {*known.get("required", []), *known.get("optional", [])}, name


def test_it_offers_no_route_that_the_server_lacks(driver):
    for verb, path in session.ROUTES:
        choices = re.search(r"\{\w+:(.*)}", path)
        for each in [path.replace(choices[0], choice) for choice in choices[1].split("|")] if choices else [path]:
            pattern = re.sub(r"\{\w+}", r":\\w+", f"{verb} /session/:sessionId{each}")
            assert any(re.fullmatch(pattern, route) for route in driver["routes"]), pattern


def test_each_of_the_drivers_capabilities_is_modelled_refused_or_harmless(driver):
    modelled = {field.alias for field in capabilities.SessionCapabilities.model_fields.values()}
    rest = set(driver["capabilities"]) - modelled - set(capabilities.NOT_MODELLED)
    assert {name for name in rest if not HARMLESS.search(name)} == set()


def test_its_settings_and_attributes_are_in_the_drivers_manual(appium_home):
    manual = (appium_home / "node_modules/appium-uiautomator2-driver/README.md").read_text()
    names = [*settings.DriverSettings().model_dump(by_alias=True), *settings.TUNING]
    assert [name for name in names if f"\n{name} | " not in manual] == []
    assert [name for name in elements.ATTRIBUTES if not re.search(rf"(\n| or ){name} ", manual.lower())] == []


def test_the_page_source_has_only_attributes_that_the_driver_documents(appium_home):
    manual = (appium_home / "node_modules/appium-uiautomator2-driver/README.md").read_text()
    table = manual.partition("## Element Attributes")[2].partition("\n## ")[0]
    documented = set(re.findall(r"^([\w-]+)(?: or \w+)? \|", table, re.MULTILINE))
    node = ViewNode(1, "android.widget.EditText", (0, 0, 9, 9), "text", "app:id/field", "description", "hint")

    attributes = Window("app", 1, node, (9, 9)).attributes(node)

    assert set(attributes) - documented == {"index"}
    assert {"text", "content-desc", "resource-id", "package", "class", "enabled"} <= set(attributes)
