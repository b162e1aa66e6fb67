"""A video of the screen. The embedded phone has none."""

import base64

from dshm_e2e.phone.device.session import Session, explained

LONGEST_S = 1800
BITS_PER_S = 1_000_000


class Recording:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._wanted = False
        self._running = False
        self._pieces: list[bytes] = []

    def start(self) -> None:
        self._wanted, self._running, self._pieces = True, False, []
        self.resume()

    def stop(self) -> list[bytes]:
        """One MP4 for each stretch between boots."""
        self.pause()
        self._wanted = False
        return self._pieces

    def pause(self) -> None:
        if self._running:
            self._running = False
            with explained("Ending the screen recording"):
                video = base64.b64decode(self._session.driver.stop_recording_screen())
            self._pieces += [video] if video else []

    def resume(self) -> None:
        if self._wanted and not self._running:
            with explained("Starting a screen recording"):
                self._session.driver.start_recording_screen(timeLimit=LONGEST_S, bitRate=BITS_PER_S, forceRestart=True)
            self._running = True
