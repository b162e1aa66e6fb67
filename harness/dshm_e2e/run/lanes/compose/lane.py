"""What the compose and emulator lanes need of the machine."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from dshm_e2e.core import platforms
from dshm_e2e.core.processes import Sandbox
from dshm_e2e.mobile.stack.handset import Handset
from dshm_e2e.mobile.stack.stack import Stack
from dshm_e2e.run import patching
from dshm_e2e.run.lanes.compose import cleanup, emulator, engine, images
from dshm_e2e.run.lanes.compose.project import ComposeProject
from dshm_e2e.run.options import Options


class ComposeLane:
    def __init__(self, options: Options) -> None:
        self._options = options
        self._has_emulator = options.lane == "emulator"
        root = patching.tree(options.patch).root
        self.images = [images.relay(options.relay_image, root), images.plugin(options.plugin_image, root), images.rig()]
        if self._has_emulator:
            self.images.append(emulator.image(options))

    def obstacles(self) -> list[str]:
        if obstacle := platforms.obstacle_outside_linux("A lane of containers"):
            return [obstacle]
        found = engine.obstacles() or [obstacle for image in self.images for obstacle in image.obstacles()]
        if self._options.relay_command:
            found.append("--relay-command is for the local lane. Give --relay-image.")
        if self._options.plugin_command:
            found.append("--plugin-command is for the local lane. Give --plugin-image.")
        return found + (emulator.obstacles(self._options) if self._has_emulator else [])

    def prepare(self) -> None:
        for image in self.images:
            image.build()

    @contextmanager
    def started(self, sandbox: Sandbox) -> Iterator[Stack]:
        cleanup.remove_stacks(cleanup.is_abandoned)
        with closing(ComposeProject(self._options, sandbox, self.images)) as self._project:
            yield self._project.start()

    def own_phone(self) -> Handset | None:
        if not self._has_emulator:
            return None
        return emulator.connect(self._options, self._project.name, f"http://{self._project.at('APPIUM')}")

    def builds(self) -> dict[str, str]:
        return {f"{image.part.title()} image": image.described() for image in self.images}
