"""Signing an APK, with a user's key or with this machine's debug key."""

import shutil
from dataclasses import dataclass, field
from pathlib import Path

import filelock
from platformdirs.unix import Unix

from dshm_e2e.core import cache
from dshm_e2e.phone.apk import jvm, maven
from dshm_e2e.phone.apk.diagnostics import check

PASSWORD_VARIABLE = "DSHM_KEYSTORE_PASSWORD"
DEBUG_PASSWORD = "android"


@dataclass(frozen=True)
class Keystore:
    path: Path
    password: str = field(repr=False)
    alias: str | None = None


def debug_keystore() -> Keystore:
    """It is kept out of the cache. With another key, a phone takes the next build only by losing the app's data."""
    directory = Unix("dshm-e2e").user_data_path / "debug-key"
    directory.mkdir(mode=0o700, parents=True, exist_ok=True)
    file, partial = directory / "debug.p12", directory / "partial.p12"
    with filelock.FileLock(directory / "lock"):
        if not file.exists():
            partial.unlink(missing_ok=True)
            _make_debug_key(partial)
            partial.chmod(0o600)
            partial.rename(file)
    return Keystore(file, DEBUG_PASSWORD)


def _make_debug_key(file: Path) -> None:
    if (cached := cache.location("debug-key", ["1"]) / "debug.p12").exists():
        cached.chmod(0o600)
        shutil.copy(cached, file)
        return
    key = ["-alias", "debug", "-keyalg", "RSA", "-validity", "10000", "-dname", "CN=dshm-e2e debug"]
    store: list[str | Path] = ["-keystore", file, "-storepass", DEBUG_PASSWORD]
    check("Making the debug key", [jvm.program("keytool"), "-genkeypair", *key, *store])


def signed(sources: Path, unsigned: Path, keystore: Keystore, name: str) -> Path:
    apksig, signer = maven.tool(sources, "apksig"), sources / "tools" / "Signer.java"
    alias = [keystore.alias] if keystore.alias else []

    def build(target: Path) -> None:
        command = jvm.tool(signer, apksig, unsigned, target / name, keystore.path, *alias)
        check("Signing", command, env={PASSWORD_VARIABLE: keystore.password})

    return cache.entry("app-apk", [unsigned, keystore.path, *alias, name, signer, jvm.joined(apksig)], build) / name
