"""Spare JVMs that wait to become the app's process, so that a start takes a moment instead of seconds."""

import asyncio
import shutil
from collections import deque
from collections.abc import Callable
from pathlib import Path

from dshm_e2e.core import Broken
from dshm_e2e.phone.embedded.process.image import JvmImage
from dshm_e2e.phone.embedded.process.jvm import CallHandler, Jvm


class Zygote:
    def __init__(
        self,
        image: JvmImage,
        directory: Path,
        tasks: asyncio.TaskGroup,
        answer: CallHandler,
        on_death: Callable[[], None],
    ) -> None:
        """`on_death` is called when the app's process ends without the system having killed it."""
        shutil.rmtree(directory, ignore_errors=True)
        directory.mkdir(parents=True)
        self._image = image
        self._directory = directory
        self._tasks = tasks
        self._answer = answer
        self._on_death = on_death
        self._spares: deque[Jvm] = deque()

    def add_spare(self) -> None:
        jvm = Jvm(self._image, self._directory)
        self._spares.append(jvm)
        self._tasks.create_task(self._supervise(jvm))

    def fork(self) -> Jvm:
        self.add_spare()
        return self._spares.popleft()

    async def _supervise(self, jvm: Jvm) -> None:
        try:
            await jvm.serve(self._answer)
            if jvm.killed:
                return
            if not jvm.ready or jvm in self._spares:
                raise Broken(f"A spare JVM (pid {jvm.pid}) ended before it was used. Its output is above.")
            self._on_death()
        finally:
            jvm.kill()
