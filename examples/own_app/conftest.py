"""A phone with the app on it, a server for the app, and a link between them that can be broken."""

import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest

from dshm_e2e.core import toolchain
from dshm_e2e.core.processes import Sandbox
from dshm_e2e.device import Locator, embedded_phone
from dshm_e2e.net.links import Link, Links

from . import build


class NoteHandler(BaseHTTPRequestHandler):
    def do_PUT(self):
        self.server.notes[self.path] = self.rfile.read(int(self.headers["Content-Length"])).decode()
        self.server.tries += 1
        self.answer("")

    def do_GET(self):
        self.answer(str(len(self.server.notes)))

    def answer(self, text):
        self.send_response(200)
        self.send_header("Content-Length", str(len(text)))
        self.end_headers()
        self.wfile.write(text.encode())


@pytest.fixture
def server():
    with ThreadingHTTPServer(("127.0.0.1", 0), NoteHandler) as server:
        server.notes, server.tries = {}, 0
        threading.Thread(target=server.serve_forever).start()
        yield server
        server.shutdown()


@pytest.fixture
def links(server):
    """Toxiproxy, with one link, named `server`."""
    with Sandbox() as sandbox:
        port = sandbox.port()
        links = Links(f"http://127.0.0.1:{port}")
        command = [toolchain.toxiproxy(), "-host", "127.0.0.1", "-port", str(port)]
        sandbox.child("toxiproxy", command, links.answers).start()
        links.create({"server": Link(f"127.0.0.1:{sandbox.port()}", f"127.0.0.1:{server.server_port}")})
        yield links


@pytest.fixture(scope="session")
def device():
    with embedded_phone(build.apk()) as device:
        yield device


@pytest.fixture
def phone(device, links):
    """The app is as just installed, open, and knows its server."""
    device.reset()
    device.app.launch()
    device.screen.fill(Locator.id("server"), f"http://{links.state('server')['listen']}")
    yield device
    assert device.logcat.crashes() == []
