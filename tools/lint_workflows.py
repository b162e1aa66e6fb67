"""Checks the GitHub Actions workflows with actionlint."""

import subprocess
import sys
from pathlib import Path

from dshm_e2e.core import toolchain

if __name__ == "__main__":
    actionlint = toolchain.conda("actionlint", "actionlint") / "bin" / "actionlint"
    sys.exit(subprocess.call([actionlint, *sorted(Path(".github/workflows").glob("*.yml"))]))
