"""Puts the bridge into DSH's patch file and takes it out, keeping the owner's own entries and comments."""

import io
import sys
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from dshm_plugin.errors import OwnerError
from dshm_plugin.private_files import write_private

ENTRY_ID = "dsh-mobile"
BRIDGE = Path(__file__).parent.with_name("bridge.mjs")


def install(dsh_home: Path, config_path: Path) -> Path:
    entry = {"id": ENTRY_ID, "name": str(BRIDGE), "config": {"python": sys.executable, "config": str(config_path)}}
    file = _PatchFile(dsh_home)
    if file.ours() != [entry]:
        file.remove_ours()
        file.patches.append({"insert": [entry]})
        file.save()
    return file.path


def uninstall(dsh_home: Path) -> bool:
    """Whether there was anything to take out."""
    file = _PatchFile(dsh_home)
    if found := bool(file.ours()):
        file.remove_ours()
        file.save()
    return found


class _PatchFile:
    def __init__(self, dsh_home: Path) -> None:
        # Resolved, so that a link into the owner's dotfiles stays a link.
        self.path = (dsh_home.expanduser() / "cordis.patch.yml").resolve()
        self._yaml = YAML()
        self._yaml.preserve_quotes, self._yaml.width = True, sys.maxsize
        try:
            content = self.path.read_bytes() if self.path.exists() else b""
            text = content.decode("utf-8-sig").replace("\r\n", "\n")
            loaded = self._yaml.load(text)
        except (YAMLError, UnicodeError) as error:
            line = getattr(getattr(error, "problem_mark", None), "line", -1) + 1
            raise self._refusal(f"is not valid YAML in UTF-8{f' (line {line})' if line else ''}") from None
        if not isinstance(loaded, list | None):
            raise self._refusal("must hold a list of patches")
        self._newline = "\r\n" if b"\r\n" in content else "\n"
        # ruamel keeps comments with the data, so those of a file without data are kept here.
        self._preamble = "" if loaded else "".join(f"{line}\n" for line in text.splitlines() if line.startswith("#"))
        self.patches: list[Any] = loaded or []

    def ours(self) -> list[Any]:
        return [entry for patch in self.patches for entry in _inserted(patch) if _is_ours(entry)]

    def remove_ours(self) -> None:
        for patch in list(self.patches):
            for entry in filter(_is_ours, list(_inserted(patch))):
                patch["insert"].remove(entry)
                if patch == {"insert": []}:
                    self.patches.remove(patch)

    def save(self) -> None:
        self._yaml.dump(self.patches, written := io.StringIO())
        write_private(self.path, (self._preamble + written.getvalue()).replace("\n", self._newline).encode())

    def _refusal(self, problem: str) -> OwnerError:
        return OwnerError("invalid_dsh_config", f"{self.path} {problem}. It was left as it is; mend it and try again.")


def _inserted(patch: object) -> list[Any]:
    entries = patch.get("insert") if isinstance(patch, dict) else None
    return entries if isinstance(entries, list) else []


def _is_ours(entry: object) -> bool:
    return isinstance(entry, dict) and entry.get("id") == ENTRY_ID
