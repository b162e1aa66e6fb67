"""A computer whose files lie on small disks of its own."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from dshm_e2e.core import volume
from dshm_e2e.core.processes import Sandbox
from dshm_e2e.core.volume import Volume
from dshm_e2e.mobile.dsh.launch import LocalDsh
from dshm_e2e.phone.device.disk import Disk


class ComputerDisks:
    """One each for the plugin's state, the owner's home and DSH's, so that a sync in one saves nothing in another."""

    def __init__(self, sandbox: Sandbox, dsh: LocalDsh) -> None:
        """DSH has not started yet, and will start where they are mounted."""
        ready = sandbox.subdirectory("disks") / "ready"
        hold = ["sh", "-c", "touch ready; exec sleep infinity"]
        holder = sandbox.child("disks", [*volume.new_namespace(), *hold], ready.exists)
        holder.start()
        assert holder.pid
        self.inside = volume.namespace_of(holder.pid)
        """Put before a command, it lets that one see them."""
        self.state_directory = sandbox.subdirectory("plugin/state")
        volumes = [Volume(each, holder.pid) for each in (self.state_directory, dsh.home.with_name("home"), dsh.home)]
        self._of_dsh = volumes[2]
        self._disks = {each: Disk(each.run, str(each.directory)) for each in volumes}
        self._of_the_plugin = [self._disks[each] for each in volumes[:2]]
        dsh.process.command = [*self.inside, "env", f"--chdir={dsh.process.directory}", *dsh.process.command]

    def prepare(self) -> None:
        """What was there before the scenario has been there for long."""
        for each, disk in self._disks.items():
            disk.prepare()
            each.run("sync", "--file-system", str(each.directory))

    @contextmanager
    def full(self) -> Iterator[None]:
        """DSH keeps its room, since its journal is what the promises take for the truth."""
        with ExitStack() as filled:
            for disk in self._of_the_plugin:
                disk.fill()
                filled.callback(disk.make_room)
            yield

    def require_forgetful(self) -> None:
        for disk in self._disks.values():
            disk.require_forgetful()

    def cut_power(self) -> None:
        """DSH's settings are spared. It saves them without a sync, and would not start from the empty file."""
        home = self._of_dsh.from_outside(self._of_dsh.directory)
        settings = {file: file.read_bytes() for file in home.glob("profiles/*/cordis.patch.yml")}
        for each, disk in self._disks.items():
            each.cut_power(Path(disk.unsynced))
        for file, content in settings.items():
            file.write_bytes(content)

    def prove_power_loss(self) -> None:
        for disk in self._disks.values():
            disk.prove_power_loss()
