"""Starts the real DSH apart from its owner's files, with every address it knows pointed at the scripted model."""

import json
import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from dshm_e2e.core.control import Control
from dshm_e2e.core.platforms import RETURN_LARGE_BLOCKS
from dshm_e2e.core.processes import Sandbox
from dshm_e2e.mobile.dsh.probe import Probe
from dshm_e2e.mobile.profile import plugin_setup

PROBE_MODULE = Path(__file__).with_name("probe.mjs")


@dataclass(frozen=True)
class DshCommand:
    """The command and the whole environment. Run it in an empty directory, since DSH reads `.env` there."""

    command: list[str]
    env: dict[str, str]


def installed_program() -> str:
    """Imported here, because the container that configures a Compose stack has no DSH."""
    from deepseek_harness_runtime import bundled_runtime_path

    return str(bundled_runtime_path())


def prepare(
    directory: Path,
    model_url: str,
    probe_port: int,
    variables: Mapping[str, str],
    probe_bind: str = "127.0.0.1",
    *,
    program: str | None = None,
    probe_module: Path = PROBE_MODULE,
) -> DshCommand:
    places = {name: directory / name.lower() for name in ("HOME", "TMPDIR", "DSH_HOME")}
    workspaces = directory / "workspaces"
    for place in (*places.values(), workspaces):
        place.mkdir(parents=True, exist_ok=True)
    probe = {"host": probe_bind, "port": probe_port, "workspaces": f"{workspaces}/"}
    patch = [
        # These three would add the journal or an inventory to model requests, or make requests of their own.
        {"id": "session-log-deepseek", "disabled": True},
        {"id": "plugin-package-inventory-deepseek", "disabled": True},
        {"id": "session-title-llm", "disabled": True},
        {"id": "llm-deepseek", "config": {"retryPolicy": {"mode": "normal", "maxRetries": 0}}},
        {"insert": [{"id": "dshm-probe", "name": str(probe_module), "config": probe}]},
    ]
    patch_file = directory / "patch.json"
    patch_file.write_text(json.dumps(patch))
    return DshCommand(
        [program or installed_program(), "--profile", "web", "--patch", str(patch_file), "--no-open", "--port", "0"],
        {
            **{name: str(place) for name, place in places.items()},
            **{f"DEEPSEEK_{api}BASE_URL": model_url for api in ("", "SEARCH_", "WEB_API_")},
            "DEEPSEEK_API_KEY": "test",
            "DSH_TELEMETRY_DISABLED": "1",
            "DSHM_PROBE_DIRECTORY": str(directory),
            "PATH": os.defpath,
            **RETURN_LARGE_BLOCKS,
            **variables,
        },
    )


class LocalDsh:
    """DSH and the scripted model as processes of a sandbox. Install the plugin into `home` before `start`."""

    def __init__(self, sandbox: Sandbox, variables: Mapping[str, str] | None = None) -> None:
        """`variables` are those that the plugin's profile calls for, and ours by default."""
        variables = variables or plugin_setup.dsh_variables(plugin_setup.ours(), sandbox.subdirectory("plugin"))
        model_port, probe_port = sandbox.port(), sandbox.port()
        self.model_url = f"http://127.0.0.1:{model_port}"
        self.probe_url = f"http://127.0.0.1:{probe_port}"
        self.model = Control("scripted model", self.model_url)
        self.probe = Probe(self.probe_url)
        launch = prepare(sandbox.subdirectory("dsh"), self.model_url, probe_port, variables)
        self.home = Path(launch.env["DSH_HOME"])
        model_command = [sys.executable, "-m", "dshm_e2e.mobile.dsh.model", "--port", str(model_port)]
        self.model_process = sandbox.child("model", model_command, self.model.answers)
        self.process = sandbox.child("dsh", launch.command, self.probe.answers, launch.env)

    def start(self) -> None:
        self.process.launch()
        self.model_process.start()
        self.process.start()
