"""One whole run on builds and a phone that are not the lane's own.

The phone is the embedded one, dressed as a phone on a cable that gives no root. So it runs this tree's app, whatever
APK it is sent.
"""

import asyncio
import base64
import hashlib
import json
import os
import re
import sys
import zipfile
from pathlib import Path
from xml.etree import ElementTree

import aiohttp
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer

from dshm_e2e.core import certificates
from dshm_e2e.phone.apk import build
from dshm_e2e.phone.embedded import launch

SCENARIOS = """
import pytest

def test_pairing(phone, route):
    assert route == "direct"

@pytest.mark.parametrize("route", ["relay"])
def test_relay_only(phone):
    pytest.fail("It ran")

def test_kill(unpaired_phone):
    unpaired_phone.device.app.launch()
    unpaired_phone.kill_app()

def test_red(unpaired_phone):
    assert unpaired_phone.device.app.is_on_screen()
"""
ADB = """#!/bin/sh
echo "$*" >>"$0.log"
echo RUNNING_UNLOCKED
"""
RELAY = "from dshm_relay.cli import main\nmain()\n"
VIDEO = b"a film of the screen"


class Costume:
    """Answers what only a real phone can, and passes on the rest."""

    def __init__(self, url):
        self.url = url
        self.capabilities = self.installed = None

    async def handle(self, request):
        body = await request.read()
        match request.path.rpartition("/")[2], json.loads(body or "{}"):
            case "session", {"capabilities": {"alwaysMatch": capabilities}}:
                self.capabilities = capabilities
            case "start_recording_screen" | "stop_recording_screen", _:
                return web.json_response({"value": base64.b64encode(VIDEO).decode()})
            case _, {"args": [{"remotePath": path, "payload": payload}]} if path.endswith(".apk"):
                self.installed = base64.b64decode(payload)
                return web.json_response({"value": None})
            case _, {"args": [{"command": "pm", "args": ["list" | "install", *_]}]}:
                return web.json_response({"value": "Success"})
            case _, {"args": [{"command": "su"}]}:
                refusal = {"error": "unknown error", "message": "Command 'adb shell su' exited with code 127"}
                return web.json_response({"value": refusal}, status=500)
        async with aiohttp.request(request.method, self.url + request.path, data=body) as reply:
            return web.json_response(await reply.json(), status=reply.status)


@pytest.fixture
def phone_url(sandbox):
    launch.prepare([build.apk()])
    phone = launch.PhoneProcess(sandbox, apks=[build.apk()])
    phone.child.start()
    return phone.url


@pytest.fixture
def files(tmp_path):
    """Like a release build, the APK does not hold this machine's test authority."""
    authority = certificates.authority().certificate.read_bytes()
    with zipfile.ZipFile(build.apk()) as ours, zipfile.ZipFile(tmp_path / "candidate.apk", "w") as theirs:
        for entry in ours.infolist():
            theirs.writestr(entry, ours.read(entry).replace(authority, b"another authority"))
    for name, text in {"test_them.py": SCENARIOS, "adb": ADB, "old relay.py": RELAY}.items():
        (tmp_path / name).write_text(text)
    (tmp_path / "adb").chmod(0o755)
    return tmp_path


async def run(directory, *arguments):
    inherited = {name: value for name, value in os.environ.items() if not name.startswith("PYTEST_")}
    process = await asyncio.create_subprocess_exec(
        *(Path(sys.executable).with_name("dshm-e2e"), "run", "test_them.py", "--out=out", *arguments),
        cwd=directory,
        env={**inherited, "PATH": f"{directory}:{os.environ['PATH']}"},
        stdout=asyncio.subprocess.PIPE,
        stderr=asyncio.subprocess.STDOUT,
    )
    return (await process.communicate())[0].decode()


def verdicts(report):
    cases = ElementTree.parse(report / "junit.xml").iter("testcase")
    return {
        case.get("name"): [(each.tag, each.get("message").partition(". Repeat")[0]) for each in case] for case in cases
    }


def embedded_text(report):
    """Allure's single file holds its data in base64."""
    pieces = re.findall(r'"([A-Za-z0-9+/]{80,}={0,2})"', (report / "report.html").read_text())
    return b"".join(base64.b64decode(piece) for piece in pieces if len(piece) % 4 == 0).decode(errors="replace")


async def test_the_report_names_the_builds_and_what_could_not_run_on_them(phone_url, files):
    phone, application = Costume(phone_url), web.Application(client_max_size=0)
    application.router.add_route("*", "/{path:.*}", phone.handle)
    async with TestServer(application) as server:
        output = await run(
            files,
            *("--appium", str(server.make_url("/")), "--capability", "udid=R5CT10", "--apk", "candidate.apk"),
            *("--relay-command", f"{sys.executable} 'old relay.py'"),
        )

    report = files / "out"
    assert verdicts(report) == {
        "test_pairing": [],
        "test_relay_only[relay]": [
            ("skipped", "Not run: it needs the relay, and this build of the app does not trust the test relay")
        ],
        "test_kill": [("skipped", "Not run: `kill` needs root, which this phone does not give")],
        "test_red": [("failure", '"Red" does not hold: assert False')],
    }, output
    assert phone.capabilities["appium:udid"] == "R5CT10"
    assert phone.installed == (files / "candidate.apk").read_bytes()
    assert "-s R5CT10 reverse tcp:" in (files / "adb.log").read_text()
    text = embedded_text(report)
    for name in ("candidate.apk", "old relay.py"):
        assert f"sha256:{hashlib.sha256((files / name).read_bytes()).hexdigest()}" in text
    assert [file.read_bytes() for file in (report / "allure-results").glob("*.mp4")] == [VIDEO]
    assert "Log: logcat" in text
