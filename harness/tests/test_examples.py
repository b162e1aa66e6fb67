"""The example shows what anybody's app can use, so it must do without the wings that know DSH Mobile."""

import subprocess
import sys

from dshm_e2e.core.sources import ROOT


def test_the_example_loads_nothing_of_the_upper_wings():
    modules = [f"own_app.{file.stem}" for file in (ROOT / "examples" / "own_app").glob("*.py")]
    program = f"import sys, {', '.join(modules)}; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", program], cwd=ROOT / "examples", text=True).split()
    wings = {name.split(".")[1] for name in loaded if name.startswith("dshm_e2e.")}
    assert wings == {"core", "device", "net", "phone"}
