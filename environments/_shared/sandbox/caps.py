"""Resource caps on a sandbox as a whole. They are needed where the agent may run any program."""

import errno
import os
import platform
import re
import struct
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from dualexam.core import Frozen

from .folder import Folder

NOBODY = 65534
MACHINES = {"x86_64": 0xC000003E, "aarch64": 0xC00000B7}
"""The supported processors, each with its architecture number in seccomp."""
_REFUSED = {
    # These hold memory that is charged to no process.
    "socket": (41, 198),
    "memfd_create": (319, 279),
    "memfd_secret": (447, 447),
    "shmget": (29, 194),
    "semget": (64, 190),
    "msgget": (68, 186),
    "mq_open": (240, 180),
    "io_uring_setup": (425, 425),
    "vmsplice": (278, 75),
    "bpf": (321, 280),
    # These reach the user's keyring, or get around the other rules.
    "add_key": (248, 217),
    "request_key": (249, 218),
    "keyctl": (250, 219),
    "ptrace": (101, 117),
    "unshare": (272, 97),
    "clone3": (435, 435),
}
"""The system calls that are refused, with their numbers on each of `MACHINES`."""
_REFUSED_FLAGS = {"mmap": ((9, 222), 3, 0x21), "clone": ((56, 220), 0, 0x10000000)}
"""System calls that are refused when all of the given bits are set in one argument.

Each has its numbers, the index of the argument, and the bits: MAP_SHARED with MAP_ANONYMOUS for `mmap`, and
CLONE_NEWUSER for `clone`.
"""
_MEMORY_FIELDS = re.compile(rb"^(?:RssAnon|RssShmem|VmSwap|VmPTE):\s*(\d+)", re.MULTILINE)


class Caps(Frozen):
    """Limits on the processes, memory and files of one sandbox."""

    processes: int = 32
    """The most processes, counting threads. The kernel refuses to start more."""
    memory: int = 2048
    """The most memory of all processes together, in MiB. It is polled, and the sandbox is killed if it uses more."""
    files: int = 10_000
    """The most files in one writable folder, where even an empty file takes memory. This is polled too."""

    def launcher(self) -> list[str]:
        """Return the programs that go before the command, to drop privileges and set limits."""
        limits = ["prlimit", f"--nproc={self.processes}", "--nofile=128", "nice"]
        drop = ["setpriv", "--reuid=1000", "--regid=1000", "--clear-groups", "--inh-caps=-all", "--bounding-set=-all"]
        return [*drop, *limits] if is_root() else limits

    def exceeded(self, processes: Folder, folders: Iterable[Folder]) -> str | None:
        """Return a description of a cap that the sandbox exceeds, or None. `processes` is the sandbox's /proc."""
        if sum(map(_memory_kib, Path(f"/proc/self/fd/{processes.descriptor}").glob("[0-9]*"))) > self.memory << 10:
            return f"more than {self.memory} MiB of memory"
        if any((usage := os.fstatvfs(each.descriptor)).f_files - usage.f_ffree > self.files for each in folders):
            return f"more than {self.files} files"
        return None


def is_root() -> bool:
    """Return whether this process is the machine's real root.

    That user is exempt from the limit on processes, and owns the devices that a sandbox is given.
    """
    return os.getuid() == 0 and Path("/proc/self/uid_map").read_text().split()[:2] == ["0", "0"]


def map_to_nobody(pid: int) -> None:
    """Map the sandbox's user to the machine's `nobody`.

    Root itself still builds the sandbox, because it may be the only user who can reach its Python.
    """
    for name in ("uid_map", "gid_map"):
        Path(f"/proc/{pid}/{name}").write_text(f"0 0 1\n1000 {NOBODY} 1\n")


def seccomp_filter() -> bytes:
    """Return a seccomp program. Refused calls appear not to exist, so that libraries fall back on others."""
    load, mask, if_equal, if_at_least, ret = 0x20, 0x54, 0x15, 0x35, 0x06
    refuse, allow = (ret, 0, 0, 0x50000 | errno.ENOSYS), (ret, 0, 0, 0x7FFF0000)
    column = list(MACHINES).index(platform.machine())
    program = [(load, 0, 0, 4), (if_equal, 1, 0, MACHINES[platform.machine()]), refuse]
    program += [(load, 0, 0, 0), (if_at_least, 0, 1, 0x40000000), refuse]  # x32 has numbers of its own.
    for numbers in _REFUSED.values():
        program += [(if_equal, 0, 1, numbers[column]), refuse]
    for numbers, argument, bits in _REFUSED_FLAGS.values():
        program += [(if_equal, 0, 5, numbers[column]), (load, 0, 0, 16 + 8 * argument), (mask, 0, 0, bits)]
        program += [(if_equal, 0, 1, bits), refuse, allow]
    return b"".join(struct.pack("HBBI", *instruction) for instruction in (*program, allow))


def _memory_kib(process: Path) -> int:
    """Return the memory that a process uses, in KiB.

    If its first thread has ended, only the other threads report it.
    """
    with suppress(OSError):
        for thread in (process / "task").iterdir():
            with suppress(OSError):
                if held := sum(map(int, _MEMORY_FIELDS.findall((thread / "status").read_bytes()))):
                    return held
    return 0
