"""What the phone adds to a scenario's history and report, and how it is healed."""

from dshm_e2e.mobile.handset import Handset
from dshm_e2e.mobile.history.events import Start
from dshm_e2e.mobile.history.history import History
from dshm_e2e.mobile.shade import Shade
from dshm_e2e.run.report.evidence import attach_screenshot, attach_text, attach_video


class PhoneWitness:
    def __init__(self, handset: Handset, shade: Shade) -> None:
        self.handset = handset
        self._device = handset.device
        self._shade = shade
        self._log_offset = len(handset.log())

    def begin(self) -> None:
        self._device.reset()
        if not self.handset.embedded:
            self._device.recording.start()

    def heal(self) -> None:
        """Never opens the app: what it owes, it must deliver unaided."""
        if self._device.is_reachable:
            self._device.settings.leave_doze()
            if self._device.radios.network() == "none":
                self._device.radios.reset()

    def testify(self, history: History) -> None:
        if self._device.is_reachable:
            history.app_services = [service.name for service in self._device.app.services()]
            history.shade = self._shade.notices()
        history.posts = self._shade.posts()

    def add_logs(self, history: History) -> None:
        logcat = self._device.logcat
        history.starts += [Start(s.time, "app", f"pid {s.pid}, for {s.reason}") for s in logcat.process_starts()]
        history.logs["app"] = "\n".join(map(str, logcat.app_lines()))
        history.logs["logcat"] = logcat.text()
        history.logs["phone's server"] = self.handset.log()[self._log_offset :]

    def illustrate(self, *, red: bool) -> None:
        videos = self._device.recording.stop()
        if red:
            for number, video in enumerate(videos, 1):
                attach_video(f"Screen recording {number}", video)
            if self._device.is_reachable:
                attach_screenshot("At the failure", self._device.screen.screenshot())
                attach_text("Page source", self._device.screen.source())
