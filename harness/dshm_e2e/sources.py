"""Where the Android sources and the scenarios are: inside the wheel, or in the checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_BUNDLED = _PACKAGE / "bundled"

ROOT = _BUNDLED if _BUNDLED.is_dir() else _PACKAGE.parents[1]
ANDROID = ROOT / "android"
SCENARIOS = ROOT / "scenarios"
