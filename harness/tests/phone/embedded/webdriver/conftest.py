"""The embedded phone's server, over a system whose processes only take notes."""

from dataclasses import dataclass, field, replace

import aiohttp
import pytest
from aiohttp.test_utils import TestServer

from dshm_e2e.phone.embedded.process.installer import Installer
from dshm_e2e.phone.embedded.screen.display import Display
from dshm_e2e.phone.embedded.webdriver.server import WebDriverServer


class Refused(Exception):
    pass


@dataclass
class ServedPhone:
    url: str
    http: aiohttp.ClientSession
    apks: dict
    """What each file holds."""
    session: str = ""
    refused: type = field(default=Refused)

    async def ask(self, method, path, headers=None, /, **body):
        async with self.http.request(method, self.url + self.session + path, json=body, headers=headers) as response:
            value = (await response.json())["value"]
        if not response.ok:
            raise Refused(f"{value['error']}: {value['message']}")
        return value

    async def open(self, headers=None, /, **capabilities):
        self.session = ""
        wanted = {"platformName": "Android", "appium:settings[waitForIdleTimeout]": 0}
        wanted |= {f"appium:{name}": value for name, value in capabilities.items()}
        opened = await self.ask("POST", "/session", headers, capabilities={"alwaysMatch": wanted})
        self.session = f"/session/{opened['sessionId']}"
        return opened["capabilities"]

    async def mobile(self, name, /, **arguments):
        return await self.ask("POST", "/execute/sync", script=f"mobile: {name}", args=[arguments])


@pytest.fixture
def server_options():
    return {}


@pytest.fixture
async def phone(android, tmp_path, server_options):
    apks = {}

    async def read(file):
        return replace(apks[file], file=file)

    installer = Installer(android, lambda _: None)
    installer.read = read
    server = WebDriverServer(android, Display(android, tmp_path, None), installer, **server_options)
    async with TestServer(server.application()) as served, aiohttp.ClientSession() as http:
        yield ServedPhone(str(served.make_url("")).rstrip("/"), http, apks)


@pytest.fixture
def apk(phone, android, tmp_path):
    """Makes another build of the installed app, and returns its path."""

    def apk(name="app.apk", **fields):
        (file := tmp_path / name).touch()
        phone.apks[file] = android.package(**fields)
        return str(file)

    return apk
