"""The driver's settings. One that the phone does not model can only keep its default."""

from collections.abc import Mapping
from typing import Literal

from pydantic import BaseModel, ConfigDict, NonNegativeInt
from pydantic.alias_generators import to_camel, to_snake

from dshm_e2e.phone.embedded.webdriver.errors import WebDriverError

TUNING = frozenset(
    {"actionAcknowledgmentTimeout", "keyInjectionDelay", "scrollAcknowledgmentTimeout", "waitForSelectorTimeout"}
    | {"enforceXPath1", "normalizeTagNames", "simpleBoundsCalculation", "snapshotMaxDepth", "trackScrollEvents"}
    | {"serverPort", "shutdownOnPowerDisconnect", "useResourcesForOrientationDetection", "wakeLockTimeout"}
    | {"mjpegBilinearFiltering", "mjpegScalingFactor", "mjpegServerFramerate", "mjpegServerPort"}
    | {"mjpegServerScreenshotQuality"}
)
"""They work around a device's slowness or quirks. The phone remembers them, and has no use for them."""
SHORTEST_IDLE_MS = 500
"""UiAutomator calls a screen idle after this long, so a shorter timeout asks not to wait."""


class DriverSettings(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, extra="allow")

    wait_for_idle_timeout: NonNegativeInt = 10_000
    disable_id_locator_autocompletion: bool = False
    enable_notification_listener: bool = True
    limit_x_path_context_scope: bool = True

    allow_invisible_elements: Literal[False] = False
    current_display_id: Literal[0] = 0
    element_response_attributes: Literal[""] = ""
    enable_multi_windows: Literal[False] = False
    ignore_unimportant_views: Literal[False] = False
    include_extras_in_page_source: Literal[False] = False
    should_use_compact_responses: Literal[True] = True

    @property
    def idle_wait_s(self) -> float:
        return self.wait_for_idle_timeout / 1000 if self.wait_for_idle_timeout >= SHORTEST_IDLE_MS else 0

    def change(self, wanted: Mapping[str, object]) -> None:
        """All of them, or none."""
        current = self.model_dump(by_alias=True)
        if unknown := wanted.keys() - current.keys() - TUNING:
            raise WebDriverError("invalid argument", f"The embedded phone does not model the setting '{min(unknown)}'")
        checked = self.model_validate({**current, **wanted})
        for name in wanted:
            field = name if name in TUNING else to_snake(name)
            setattr(self, field, getattr(checked, field))
