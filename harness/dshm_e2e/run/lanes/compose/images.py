"""The stack's images. Ours are tagged with a hash of their sources, so two checkouts never run each other's."""

import functools
import os
import sys
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

import filelock
from docker.errors import ImageNotFound

from dshm_e2e.core import cache
from dshm_e2e.core.sources import ROOT
from dshm_e2e.run.lanes.compose import engine

PACKAGING = ("pyproject.toml", "requirements.txt")
BASE_IMAGE_VARIABLES = ("DSHM_PYTHON_IMAGE", "DSHM_GO_IMAGE", "DSHM_NODE_IMAGE")


@dataclass(frozen=True)
class DockerImage:
    """`service` is the one that has its `build` in docker-compose.yml, and the mappings are that build's variables."""

    part: str
    service: str
    sources: Sequence[str]
    given: str | None = None
    build_arguments: Mapping[str, str] = field(default_factory=dict)
    consents: Mapping[str, str] = field(default_factory=dict)
    """Not part of the tag, so that a licence is accepted once."""
    context: Path = ROOT

    def name(self) -> str:
        return self.given or f"dshm-{self.part}:{cache.digest(self._inputs())[:16]}"

    def variables(self) -> dict[str, str]:
        return {f"DSHM_{self.part.upper()}_IMAGE": self.name()}

    def exists(self) -> bool:
        with engine.asking(f"look for the {self.part} image"):
            try:
                engine.client().images.get(self.name())
            except ImageNotFound:
                return False
        return True

    def obstacles(self) -> list[str]:
        if self.given and not self.exists():
            return [f"--{self.part}-image names {self.given}, which Docker does not have. Pull or build it first."]
        return []

    def build(self) -> None:
        with filelock.FileLock(cache.root() / f"image-{self.part}.lock"):
            if self.given or self.exists():
                return
            print(f"setup: building the {self.part} image", file=sys.stderr, flush=True)
            started = time.monotonic()
            build = [f"--project-directory={self.context}", "build", self.service]
            engine.compose(build, {**self.variables(), **self.build_arguments, **self.consents})
            print(f"setup: the {self.part} image is ready after {time.monotonic() - started:.0f} s", file=sys.stderr)

    def described(self) -> str:
        """With its registry's digest, or its own id if it was never pushed."""
        with engine.asking(f"describe the {self.part} image"):
            image = engine.client().images.get(self.name())
        digest = next(iter(image.attrs["RepoDigests"] or ()), image.attrs["Id"])
        return f"{self.name()} ({digest.rpartition('@')[2]})"

    def _inputs(self) -> Iterator[cache.Input]:
        yield from (os.environ.get(name, "") for name in BASE_IMAGE_VARIABLES)
        yield from self.build_arguments.values()
        yield from (_source_digest(self.context, source) for source in self.sources)


@functools.cache
def _source_digest(root: Path, source: str) -> str:
    """Read once, so that a file saved during a run does not rename the image that the run has built."""
    top = root / source
    files = (file for file in sorted([top, *top.rglob("*")]) if file.is_file() and "__pycache__" not in file.parts)
    return cache.digest(piece for file in files for piece in (str(file.relative_to(root)), file))


def relay(given: str | None, context: Path = ROOT) -> DockerImage:
    return DockerImage("relay", "relay", (*PACKAGING, "relay/Dockerfile", "relay/dshm_relay"), given, context=context)


def plugin(given: str | None, context: Path = ROOT) -> DockerImage:
    parts = (*PACKAGING, "plugin/Dockerfile", "plugin/dshm_plugin", "relay/dshm_relay")
    return DockerImage("plugin", "plugin", parts, given, context=context)


def rig() -> DockerImage:
    return DockerImage("rig", "setup", (*PACKAGING, "harness/Dockerfile", "harness/dshm_e2e"))
