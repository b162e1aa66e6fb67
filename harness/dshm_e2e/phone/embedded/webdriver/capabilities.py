"""What a client asks of a new session."""

import json
import re
from typing import Annotated, Any, Literal, Self

from pydantic import BaseModel, BeforeValidator, ConfigDict, NonNegativeInt, StringConstraints, model_validator
from pydantic.alias_generators import to_camel

from dshm_e2e.phone.embedded.system import intents
from dshm_e2e.phone.embedded.webdriver.errors import WebDriverError

FACTS = {"platformVersion": "16", "deviceApiLevel": 36, "deviceModel": "Embedded phone"}
NOT_MODELLED: dict[str, tuple[object, ...]] = {
    **dict.fromkeys(("autoWebview", "browserName", "injectedImageProperties", "localeScript"), ()),
    **dict.fromkeys(("logcatFilterSpecs", "mjpegScreenshotUrl", "unlockKey", "unlockType", "useKeystore"), ()),
    **dict.fromkeys(("gpsEnabled", "ignoreUnimportantViews", "userProfile"), ()),
    "logcatFormat": ("threadtime",),
    "networkSpeed": ("full",),
    "timeZone": ("UTC", "Etc/UTC"),
}
"""With the values that the phone has anyway. The driver's other capabilities tune adb, emulators and its own server."""
_SETTING = re.compile(r"settings\[(\w+)]")


def _listed(value: object) -> object:
    """The driver also takes one item, or a list written as JSON."""
    if not isinstance(value, str):
        return value
    return json.loads(value) if value.startswith("[") else [item.strip() for item in value.split(",") if item.strip()]


type Listed = Annotated[list[str], BeforeValidator(_listed)]
type Lowered = Annotated[str, StringConstraints(to_lower=True, pattern=r"^[A-Za-z]{2}$")]


class SessionCapabilities(BaseModel):
    model_config = ConfigDict(alias_generator=to_camel, coerce_numbers_to_str=True)

    platform_name: Annotated[str, StringConstraints(pattern=r"(?i)^android$")]
    automation_name: Annotated[str, StringConstraints(pattern=r"(?i)^uiautomator2$")] = "UiAutomator2"
    platform_version: Annotated[str, StringConstraints(pattern=r"^16(\.0)*$")] = "16"

    app: str | None = None
    other_apps: Listed = []
    uninstall_other_packages: Listed = []
    allow_test_packages: bool = False
    auto_grant_permissions: bool = False
    enforce_app_install: bool = False
    no_reset: bool = False
    full_reset: bool = False

    app_package: str | None = None
    app_activity: str | None = None
    app_wait_package: Listed = []
    app_wait_activity: Listed = []
    app_wait_duration: NonNegativeInt = 20_000
    app_wait_for_launch: bool = True
    auto_launch: bool = True
    dont_stop_app_on_reset: bool = False
    force_app_launch: bool = False
    should_terminate_app: bool = False
    intent_action: str = intents.MAIN
    intent_category: str = intents.LAUNCHER
    intent_flags: str = "0x10200000"
    optional_intent_arguments: str = ""

    language: Lowered | None = None
    locale: Lowered | None = None
    orientation: Literal["PORTRAIT", "LANDSCAPE"] | None = None
    clear_device_logs_on_start: bool = False
    settings: dict[str, object] = {}
    timeouts: dict[str, NonNegativeInt | None] = {}

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        if self.no_reset and self.full_reset:
            raise ValueError("'noReset' and 'fullReset' are mutually exclusive. Set only one of them")
        if self.full_reset and not self.app:
            raise ValueError("Full reset requires an app capability")
        if bool(self.language) != bool(self.locale):
            raise ValueError("Give both 'language' and 'locale', such as 'fr' and 'CA'")
        return self

    @classmethod
    def read(cls, offered: dict[str, Any]) -> Self:
        given = {name: value for name, value in offered.items() if value not in (None, "")}
        for name, harmless in NOT_MODELLED.items():
            if given.get(name) and given[name] not in harmless:
                problem = f"The embedded phone does not model the capability '{name}'. Leave it out"
                raise WebDriverError("session not created", problem)
        wanted = cls.model_validate(given)
        wanted.settings |= {found[1]: value for name, value in given.items() if (found := _SETTING.fullmatch(name))}
        return wanted


def offered(body: dict[str, Any]) -> dict[str, Any]:
    """Without their prefix."""
    try:
        choices = body["capabilities"]
        merged = choices.get("alwaysMatch", {}) | (choices.get("firstMatch") or [{}])[0]
        merged |= merged.pop("appium:options", {})
        return {name.removeprefix("appium:"): value for name, value in merged.items()}
    except (LookupError, AttributeError, TypeError, ValueError):
        raise WebDriverError("invalid argument", "Give W3C capabilities, with alwaysMatch or firstMatch") from None
