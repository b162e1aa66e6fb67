"""Signing an APK, with a user's key or with this machine's debug key."""

from dataclasses import dataclass, field
from pathlib import Path

from dshm_e2e import cache
from dshm_e2e.android import jvm, maven
from dshm_e2e.android.diagnostics import check

PASSWORD_VARIABLE = "DSHM_KEYSTORE_PASSWORD"
DEBUG_PASSWORD = "android"


@dataclass(frozen=True)
class Keystore:
    path: Path
    password: str = field(repr=False)
    alias: str | None = None


def debug_keystore() -> Keystore:
    def build(target: Path) -> None:
        key = ["-alias", "debug", "-keyalg", "RSA", "-validity", "10000", "-dname", "CN=DSH Mobile debug"]
        store: list[str | Path] = ["-keystore", target / "debug.p12", "-storepass", DEBUG_PASSWORD]
        check("Making the debug key", [jvm.program("keytool"), "-genkeypair", *key, *store])

    return Keystore(cache.entry("debug-key", ["1"], build) / "debug.p12", DEBUG_PASSWORD)


def signed(sources: Path, unsigned: Path, keystore: Keystore, name: str) -> Path:
    apksig, signer = maven.tool(sources, "apksig"), sources / "tools" / "Signer.java"
    alias = [keystore.alias] if keystore.alias else []

    def build(target: Path) -> None:
        command = jvm.java(apksig, signer, unsigned, target / name, keystore.path, *alias)
        check("Signing", command, env={PASSWORD_VARIABLE: keystore.password})

    return cache.entry("app-apk", [unsigned, keystore.path, *alias, name, signer, jvm.joined(apksig)], build) / name
