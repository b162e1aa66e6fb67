"""A small file system that can be filled or lose its power. `docs/storage-faults.md` says what it models.

It is mounted in a namespace of its own, so it is gone with the last process there, however that ends.
"""

import fcntl
import os
import shutil
import struct
from contextlib import suppress
from pathlib import Path

from dshm_e2e.core import platforms, toolchain
from dshm_e2e.core.errors import Broken

SIZE_MIB = 128
# ext4 would otherwise save a program that forgets to sync: every five seconds, and whenever a file is replaced.
MOUNT_OPTIONS = "loop,commit=3600,noauto_da_alloc,noinit_itable"
# From the kernel's ext4.h. xfstests' `godown` ends a file system in the same way.
IOC_SHUTDOWN, WITHOUT_FLUSHING = 0x8004587D, 2


def new_namespace() -> list[str]:
    """Put before a command, it lets that one mount what nobody else sees."""
    return ["unshare", "--mount", *(["--map-root-user"] if os.geteuid() else [])]


def namespace_of(pid: int) -> list[str]:
    """Put before a command, it runs that one beside a process that was started with `new_namespace`."""
    return ["nsenter", f"--target={pid}", "--mount", *(["--user", "--preserve-credentials"] if os.geteuid() else [])]


def obstacle() -> str | None:
    if elsewhere := platforms.obstacle_outside_linux("a disk of its own"):
        return elsewhere
    tried = toolchain.attempt([*new_namespace(), "true"])
    cure = "Run it as root, or allow unprivileged user namespaces"
    return f"it needs a mount namespace, and got “{tried.stdout.strip()}”. {cure}" if tried.returncode else None


class Volume:
    """ext4 in an image beside `directory`. Who may not use a loop device gets tmpfs, which can only be filled."""

    def __init__(self, directory: Path, beside: int | None = None) -> None:
        """It is mounted where the process `beside` is, or else where this one is."""
        self.directory = directory
        self._inside = namespace_of(beside) if beside else []
        self._root = Path(f"/proc/{beside or 'self'}/root")
        self._image = directory.with_suffix(".ext4")
        directory.mkdir(parents=True, exist_ok=True)
        if may_use_loop_devices():
            lazily = "lazy_itable_init,lazy_journal_init"
            self._run("mkfs.ext4", "-qF", "-b4096", "-m0", "-E", lazily, self._image, f"{SIZE_MIB}M")
            self._mount_image()
        else:
            self._run("mount", "-t", "tmpfs", "-o", f"size={SIZE_MIB}M", "tmpfs", directory)

    def run(self, program: str, *arguments: str | int) -> str:
        """Runs a tool that sees the volume, and that gives its errors in English."""
        return self._run("env", "LC_ALL=C", program, *map(str, arguments))

    def from_outside(self, path: Path) -> Path:
        """As a process that is not in the volume's namespace reaches it."""
        return self._root / path.relative_to("/")

    def cut_power(self, unsynced: Path) -> None:
        """Writes this file last of all, drops what was not synced, and mounts again. No file may be open."""
        with self.from_outside(unsynced).open("wb", buffering=0) as file:
            # The call would end any ext4, the machine's own included.
            device = os.fstat(file.fileno()).st_dev
            backing = Path(f"/sys/dev/block/{os.major(device)}:{os.minor(device)}/loop/backing_file")
            if not (backing.exists() and self._image.samefile(backing.read_text().removesuffix("\n"))):
                raise Broken(f"{unsynced} does not lie in {self._image}, so its disk keeps its power")
            # A size needs no block, so a full disk has something to forget too.
            file.truncate(1)
            with suppress(OSError):
                file.write(b"unsynced")
            fcntl.ioctl(file, IOC_SHUTDOWN, struct.pack("I", WITHOUT_FLUSHING))
        self._run("umount", self.directory)
        self._mount_image()

    def _mount_image(self) -> None:
        self._run("mount", "-t", "ext4", "-o", MOUNT_OPTIONS, self._image, self.directory)

    def _run(self, *command: str | Path) -> str:
        return toolchain.run([*self._inside, *command])


def may_use_loop_devices() -> bool:
    """Only the machine's own root may, and not that of a user namespace."""
    is_root = not os.geteuid() and Path("/proc/self/uid_map").read_text().split() == ["0", "0", str(2**32 - 1)]
    return is_root and Path("/dev/loop-control").exists() and bool(shutil.which("mkfs.ext4"))
