"""Which build an embedded phone holds, so that a run on another machine can tell whether it is its own."""

from pathlib import Path

from dshm_e2e.core import cache, certificates


def identity(android: Path) -> dict[str, str]:
    return {
        "sources": cache.digest([android / part / "src" / "main" for part in ("app", "runtime")]),
        "authority": cache.digest([certificates.authority().certificate]),
    }
