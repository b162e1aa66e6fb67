"""The session that holds a Grid's phone for one scenario."""

import contextlib
import threading
import time
from collections.abc import Callable, Mapping
from concurrent.futures import Future, wait
from functools import partial
from typing import Any

from appium.webdriver.webdriver import WebDriver
from selenium.common.exceptions import InvalidSessionIdException, WebDriverException
from urllib3.exceptions import HTTPError

from dshm_e2e.core import Broken
from dshm_e2e.phone.device.session import SHELL_TIMEOUT_MS, Session
from dshm_e2e.phone.grid import password, status

CHECK_PAUSE_S = 2.0
COMMAND_DEADLINE_S = SHELL_TIMEOUT_MS / 1000 + 15
# How a hub and a node begin an error that is about the way to the phone, and not the phone's own.
UNREACHED = ("Unable to execute request for an existing session", "java.")


class Lease(Session):
    """It is never replaced, since the next session could be another phone's. Once it is lost, every command says so."""

    def __init__(self, url: str, capabilities: Mapping[str, object]) -> None:
        super().__init__(url, capabilities)
        self._lost: str | None = None
        self._id = ""

    @property
    def url(self) -> str:
        """The hub passes whatever is asked under it to the phone."""
        return f"{self._url}/session/{self._id}"

    def mark_unavailable(self, because: str) -> None:
        self.unavailable_because = because

    def drop_if_dead(self) -> None:
        """The next command will tell."""

    def close(self) -> None:
        with contextlib.suppress(Broken):
            super().close()
        self._lost = self._lost or "it has been given back"

    def _open(self) -> WebDriver:
        self._require_held()
        self._require_nodes()
        if status.wants_password(self._url):
            self.login = (password.USER, password.password())
        driver = _watched(super()._open, self._require_nodes)
        self._id = str(driver.session_id)
        driver.execute = partial(self._execute, driver.execute)  # type: ignore[method-assign]
        return driver

    def _execute(self, execute: Callable[..., Any], *arguments: object) -> Any:
        self._require_held()
        deadline = time.monotonic() + COMMAND_DEADLINE_S
        try:
            return _watched(partial(execute, *arguments), partial(self._check_slow_command, deadline))
        except (Broken, HTTPError) as error:
            self._lost = str(error)
        except WebDriverException as error:
            if not (isinstance(error, InvalidSessionIdException) or str(error.msg).startswith(UNREACHED)):
                raise
            self._lost = str(error.msg).partition("\n")[0]
        raise self._loss()

    def _check_slow_command(self, deadline: float) -> None:
        """A machine that is gone resets no connection, and the hub would wait five minutes for its answer."""
        if time.monotonic() > deadline:
            raise Broken(f"a command had no answer in {COMMAND_DEADLINE_S:g} s")
        nodes = status.live_nodes(self._url)
        if nodes is not None and not any(self._id in sessions for sessions in nodes.values()):
            raise Broken("the hub has given up its node")

    def _require_nodes(self) -> None:
        """A hub would keep the request in its queue for five minutes."""
        if status.live_nodes(self._url) == {}:
            raise Broken(f"The Grid at {self._url} has no node that is up. Start one with `dshm-e2e phone --hub URL`.")

    def _require_held(self) -> None:
        if self._lost:
            raise self._loss()

    def _loss(self) -> Broken:
        return Broken(f"The Grid's phone is lost: {self._lost}")


def _watched[T](call: Callable[[], T], check: Callable[[], None]) -> T:
    """Gives up on a slow call as soon as the check raises."""
    result: Future[T] = Future()

    def run() -> None:
        try:
            result.set_result(call())
        except Exception as error:
            result.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    while not wait([result], CHECK_PAUSE_S).done:
        check()
    return result.result()
