"""A chat in DSH, and what its owner can do with it at the desktop."""

from dataclasses import dataclass, field

from dshm_e2e.core.errors import Broken
from dshm_e2e.mobile.dsh.script import Script
from dshm_e2e.mobile.history.events import State
from dshm_e2e.mobile.rig import Rig
from dshm_e2e.mobile.task import Task


@dataclass
class Chat:
    rig: Rig = field(repr=False)
    id: str
    title: str

    def new_task(self, text: str) -> Task:
        """A task that nobody has sent yet. Whoever sends it must send `task.text`."""
        script = Script(self.rig.stack.model)
        return Task(self.rig, self.id, script, script.marked(text))

    def send_from_desktop(self, text: str) -> Task:
        task = self.new_task(text)
        with self.rig.notes.step(f"The desktop sends “{task.text}”"):
            self.rig.stack.probe.prompt(self.id, task.text)
            task.wait_until_in_dsh(error=Broken)
        return task

    def stop_on_desktop(self) -> None:
        with self.rig.notes.step("The desktop stops the turn"):
            self.rig.stack.probe.controller("cancel", sessionId=self.id)

    def archive(self) -> None:
        with self.rig.notes.step(f"The desktop archives “{self.title}”"):
            self.rig.notes.enter(State.ARCHIVED, self.id)
            self.rig.stack.probe.archive(self.id)
