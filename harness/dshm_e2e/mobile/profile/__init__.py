"""What differs from one implementation of DSH Mobile to the next. `docs/other-builds.md` describes the file."""

from pathlib import Path

OURS = Path(__file__).with_name("dsh-mobile.toml")
