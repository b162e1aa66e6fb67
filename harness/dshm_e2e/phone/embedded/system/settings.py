"""The owner's settings, and the configuration that the app gets from them."""

from dataclasses import dataclass, field

WIDTH_DP = 412
HEIGHT_DP = 892
DENSITY = 1.5
SYSTEM_LOCALE = "en-US"


@dataclass
class SettingsProvider:
    """They survive a reboot."""

    tables: dict[str, dict[str, str]] = field(default_factory=lambda: {"global": {}, "secure": {}, "system": {}})
    locale: str = SYSTEM_LOCALE
    night: bool = False
    landscape: bool = False
    pin: str | None = None

    @property
    def size_dp(self) -> tuple[int, int]:
        return (HEIGHT_DP, WIDTH_DP) if self.landscape else (WIDTH_DP, HEIGHT_DP)

    @property
    def size_px(self) -> tuple[int, int]:
        width, height = self.size_dp
        return int(width * DENSITY), int(height * DENSITY)

    def configuration(self, app_locale: str | None) -> dict[str, object]:
        language, _, region = (app_locale or self.locale).partition("-")
        width, height = self.size_dp
        qualifiers = [
            f"{language}-r{region}" if region else language,
            f"w{width}dp-h{height}dp",
            "land" if self.landscape else "port",
            "night" if self.night else "notnight",
            "hdpi",
        ]
        return {"qualifiers": "-".join(qualifiers), "font_scale": float(self.tables["system"].get("font_scale", 1))}
