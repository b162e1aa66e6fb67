"""A chat's stream of snapshots."""

import http.client
import json
import time
from collections.abc import Callable
from typing import Any

from dshm_e2e.core import DEADLINE_S, Failed
from dshm_e2e.mobile.api import shapes
from dshm_e2e.mobile.api.calls import Call
from dshm_e2e.mobile.api.replies import PRIVATE, header_breaches, shape_breaches

HEADERS = {**PRIVATE, "Content-Type": "text/event-stream; charset=utf-8", "X-Accel-Buffering": "no"}
EVENT_START = b"event: snapshot\ndata: "
EVENT_BYTES = 2 * shapes.MIB
HEARTBEAT = b": heartbeat\n\n"

type Snapshot = dict[str, Any]


class Stream:
    def __init__(self, call: Call) -> None:
        self._call = call
        self.snapshots: list[Snapshot] = []
        """Those read so far."""
        self.heartbeats = 0
        self.ended = False
        if call.status() != 200:
            call.reply().expect(200)
        headers = call.response.headers
        if breaches := [*header_breaches(headers, HEADERS), *headers.get_all("Content-Encoding", [])]:
            raise Failed(f"The app would refuse the stream: {'; '.join(breaches)}")

    def expect(self, wanted: str, holds: Callable[[Snapshot], object] = bool) -> Snapshot:
        """The next snapshot for which this holds."""
        seen = len(self.snapshots)
        self._read_until(wanted, lambda: any(map(holds, self.snapshots[seen:][-1:])))
        return self.snapshots[-1]

    def expect_heartbeat(self) -> None:
        seen = self.heartbeats
        self._read_until("a heartbeat", lambda: self.heartbeats > seen)

    def expect_end(self) -> None:
        self._read_until("the end", lambda: self.ended)

    def close(self) -> None:
        self._call.close()

    def _read_until(self, wanted: str, done: Callable[[], bool]) -> None:
        deadline = time.monotonic() + DEADLINE_S
        while not done():
            if self.ended or time.monotonic() > deadline:
                why = "it ended" if self.ended else f"{DEADLINE_S:g} s passed"
                raise Failed(f"Wanted {wanted} on the stream, but {why} after {str(self.snapshots[-1:])[:2000]}")
            self._read_event()

    def _read_event(self) -> None:
        event = b""
        while not event.endswith(b"\n\n"):
            line = self._read_line()
            if not line.endswith(b"\n"):
                self.ended = True
                return
            event += line
        if event == HEARTBEAT:
            self.heartbeats += 1
            return
        if not event.startswith(EVENT_START) or event.count(b"\n") != 3 or len(event) > EVENT_BYTES:
            raise Failed(f"The app would refuse this event of {len(event)} bytes: {event[:200]!r}")
        snapshot = json.loads(event.removeprefix(EVENT_START).decode())
        if breaches := list(shape_breaches(shapes.SNAPSHOT, snapshot)):
            raise Failed(f"The app would refuse a streamed snapshot: {'; '.join(breaches)}")
        self.snapshots.append(snapshot)

    def _read_line(self) -> bytes:
        try:
            return self._call.response.readline()
        except TimeoutError as error:
            raise Failed("The stream is open, but sends neither snapshots nor heartbeats") from error
        except (OSError, http.client.HTTPException):
            return b""
