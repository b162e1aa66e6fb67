"""What a profile's `[plugin]` table means for setting the plugin up.

It takes the table as plain values, because the container that configures a Compose stack cannot load a profile.
"""

import json
import shlex
import tomllib
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from dshm_e2e.mobile.profile import OURS

type PluginKeys = Mapping[str, Any]


def ours() -> PluginKeys:
    plugin: dict[str, Any] = tomllib.loads(OURS.read_text(encoding="utf-8"))["plugin"]
    return plugin | {key: shlex.split(plugin[key]) for key in ("command", "install")}


def install_command(plugin: PluginKeys, directory: Path) -> list[str]:
    words = (plugin["command"] if word == "{command}" else [word] for word in plugin["install"])
    return [word.replace("{config}", f"{directory}/config.json") for some in words for word in some]


def dsh_variables(plugin: PluginKeys, directory: Path) -> dict[str, str]:
    """The first is for the probe."""
    found = {"DSHM_PLUGIN": json.dumps({"process": plugin.get("process", []), "ready": plugin.get("ready_line", "")})}
    if variable := plugin.get("authority_variable"):
        found[variable] = f"{directory}/authority.crt"
    return found


def add_settings(plugin: PluginKeys, config: dict[str, Any], *, forward_port: int, authority: Path) -> None:
    """Adds those that the API's specification does not name."""
    _merge(config, plugin.get("settings", {}))
    for key, given in (("forward_port_setting", forward_port), ("authority_setting", str(authority))):
        if key in plugin:
            value: Any = given
            for name in reversed(plugin[key].split(".")):
                value = {name: value}
            _merge(config, value)


def _merge(config: dict[str, Any], more: Mapping[str, Any]) -> None:
    for name, value in more.items():
        if isinstance(value, dict) and isinstance(config.setdefault(name, {}), dict):
            _merge(config[name], value)
        else:
            config[name] = value
