"""Serves the live page, on loopback and under a path that no other page in the browser can guess."""

import contextlib
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from functools import partial
from http import HTTPStatus
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import Any
from urllib.parse import parse_qsl

from dshm_e2e.core import Broken, Failed, mask
from dshm_e2e.phone.device import Unsupported
from dshm_e2e.run.by_hand import lan, markup
from dshm_e2e.run.by_hand.controls import ManualControls
from dshm_e2e.run.by_hand.session import INVITATION_TTL_S, ManualSession

FRAME_PAUSE_S = 0.3
LARGEST_FORM_BYTES = 2**20
BUTTONS: dict[str, Callable[[ManualControls], None]] = {
    "Back": ManualControls.go_back,
    "Home": lambda controls: controls.phone.go_home(),
    "Open the app": ManualControls.open_app,
    "Pull down the shade": ManualControls.pull_down_shade,
    "Scroll up": partial(ManualControls.scroll, downwards=False),
    "Scroll down": partial(ManualControls.scroll, downwards=True),
    "Kill the app": lambda controls: controls.phone.kill_app(),
    "Reboot": lambda controls: controls.phone.reboot(),
}


@contextlib.contextmanager
def served(session: ManualSession) -> Iterator[str]:
    """Yields its URL."""
    prefix = f"/{secrets.token_hex(8)}/"
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Handler, session, prefix, threading.Lock())) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}{prefix}"
        finally:
            server.shutdown()


class _Handler(BaseHTTPRequestHandler):
    def __init__(self, session: ManualSession, prefix: str, one_gesture: threading.Lock, *request: Any) -> None:
        self._session = session
        self._controls = session.controls
        self._prefix = prefix
        self._one_gesture = one_gesture
        # A browser hangs up on the screen's stream, and on any frame that it refreshes.
        with contextlib.suppress(ConnectionError):
            super().__init__(*request)

    def do_GET(self) -> None:
        match self._name():
            case "":
                self._reply(markup.page(BUTTONS, on_lan=bool(self._session.lan_url)))
            case "screen":
                self._stream_screen()
            case "shade":
                self._reply(self._shade())
            case "pair" if self._session.lan_url:
                self._reply(markup.invitation(lan.compact(self._session.invitation()), INVITATION_TTL_S // 60))
            case _:
                self.send_error(HTTPStatus.NOT_FOUND, explain="Open the address that `dshm-e2e up` printed")

    def do_POST(self) -> None:
        length = self.headers.get("Content-Length", "")
        if not length.isdecimal() or int(length) > LARGEST_FORM_BYTES:
            self._reply(markup.trouble("Type less than 1 MiB at once."), HTTPStatus.REQUEST_ENTITY_TOO_LARGE)
        elif gesture := self._gesture(dict(parse_qsl(self.rfile.read(int(length)).decode(errors="replace")))):
            self._make(gesture)
        else:
            self.send_error(HTTPStatus.NOT_FOUND, explain="The page has no such form")

    def log_message(self, format: str, *args: object) -> None:
        """The terminal belongs to the prompt."""

    def _name(self) -> str | None:
        return self.path.removeprefix(self._prefix) if self.path.startswith(self._prefix) else None

    def _gesture(self, form: dict[str, str]) -> Callable[[], None] | None:
        match self._name(), form:
            case "touch", {"x": x, "y": y} if x.isdecimal() and y.isdecimal():
                return partial(self._controls.touch, int(x), int(y), long="hold" in form)
            case "type", _:
                return partial(self._controls.type, form.get("text", ""))
            case "press", {"button": button} if button in BUTTONS:
                return partial(BUTTONS[button], self._controls)
        return None

    def _make(self, gesture: Callable[[], None]) -> None:
        try:
            with self._one_gesture:
                self._controls.take_back()
                gesture()
        except (Broken, Failed, Unsupported) as error:
            self._reply(markup.trouble(mask(str(error))), HTTPStatus.CONFLICT)
        else:
            self._reply("")

    def _shade(self) -> str:
        try:
            return markup.shade(self._controls.device.shade.notifications())
        except Broken as error:
            cure = " If another WebDriver client took the phone, any button takes it back."
            return markup.trouble(f"{error}.{cure if self._controls.device.is_reachable else ''}", refresh=True)

    def _stream_screen(self) -> None:
        """While the phone cannot be seen, the last picture is repeated and the shade says why."""
        self._begin("multipart/x-mixed-replace; boundary=frame", HTTPStatus.OK)
        picture = b""
        while True:
            with contextlib.suppress(Broken):
                picture = self._controls.picture()
            self.wfile.write(b"--frame\r\nContent-Type: image/jpeg\r\nContent-Length: %d\r\n\r\n" % len(picture))
            self.wfile.write(picture + b"\r\n")
            time.sleep(FRAME_PAUSE_S)

    def _reply(self, html: str, status: HTTPStatus = HTTPStatus.OK) -> None:
        self._begin("text/html; charset=utf-8", status)
        self.wfile.write(html.encode(errors="replace"))

    def _begin(self, media_type: str, status: HTTPStatus) -> None:
        self.send_response(status)
        self.send_header("Content-Type", media_type)
        self.send_header("Cache-Control", "no-store")
        self.send_header("Content-Security-Policy", "script-src 'none'")
        self.end_headers()
