"""Where the sources and the scenarios are: inside the wheel, or in the checkout."""

from importlib.util import find_spec
from pathlib import Path

_PACKAGE = Path(__file__).resolve().parents[1]
_BUNDLED = _PACKAGE / "bundled"

ROOT = _BUNDLED if _BUNDLED.is_dir() else _PACKAGE.parents[1]
ANDROID = ROOT / "android"
SCENARIOS = ROOT / "scenarios"


def package(name: str) -> Path:
    """The directory of an installed package, which is not imported."""
    spec = find_spec(name)
    assert spec
    assert spec.origin
    return Path(spec.origin).parent
