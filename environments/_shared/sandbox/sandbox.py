"""Runs one command in bubblewrap.

The command has no network and none of the user's files or variables, and it ends when this process does.
"""

import ctypes
import json
import os
import select
import shutil
import subprocess
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Self

from dualexam.core import Frozen

from .caps import NOBODY, Caps, is_root, map_to_nobody, seccomp_filter
from .folder import Folder

HOME = "/home/user"
_ISOLATION = (
    *("--unshare-all", "--unshare-user", "--die-with-parent", "--new-session"),
    *("--cap-drop", "ALL", "--clearenv", "--hostname", "computer"),
)
_AS_OURSELVES = ("--disable-userns", "--uid", "1000", "--gid", "1000")
_TO_BECOME_NOBODY = ("--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--cap-add", "CAP_SETPCAP")
_POLL_INTERVAL_S = 0.02
_VARIABLES = {"HOME": HOME, "USER": "user", "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", "TZ": "UTC"}
_START_SCRIPT = 'ulimit -c 0 && ulimit -v {kib} && echo && read _ && exec "$@" </dev/null >{output} 2>&1'
"""A shell script that holds the command back until its folders have been opened and filled.

Until then, nothing in the sandbox can interfere with them.
"""
_PIDFD_SEND_SIGNAL, _PIDFD_OPEN, _SIGKILL = 424, 434, 9
"""The numbers of `pidfd_send_signal`, `pidfd_open` and SIGKILL, which are the same on every architecture.

They are called directly, because Python builds for an older libc, such as conda's, have no functions for them.
"""


class SandboxError(OSError):
    """A sandbox could not be started, or does not work."""


class SandboxLayout(Frozen):
    """Everything that a sandbox contains."""

    readable: tuple[str, ...] = ("/usr/bin", "/usr/lib", "/usr/lib64", "/usr/share", "/etc/ld.so.cache")
    """Glob patterns of this machine's files and folders that can be read at the same paths. They must include `sh`."""
    moved: dict[str, str] = {}
    """More files and folders that can be read. Each key is a path inside, and its value is the path on this machine."""
    hidden: tuple[str, ...] = ()
    """Folders within the readable ones that show nothing except what `moved` puts into them."""
    writable: dict[str, int] = {HOME: 64, "/tmp": 64}
    """Empty folders in memory, with their sizes in MiB. They must include /tmp."""
    output: str = "/tmp/.output"
    """The file that receives the command's output. It must lie directly in a writable folder."""
    variables: dict[str, str] = {}
    memory: int = 4096
    """The largest address space of each process, in MiB."""
    caps: Caps | None = None


class Sandbox:
    """A running command in a sandbox. It leaves nothing on this machine's disk.

    `files` are written before the command starts. They are given by writable folder, and then by relative path.
    """

    exceeded: str | None = None
    """A description of the cap that the sandbox was killed for exceeding, if any."""

    def __init__(
        self,
        command: Sequence[str],
        layout: SandboxLayout,
        files: Mapping[str, Mapping[str, bytes]] | None = None,
        mode: int = 0o644,
    ) -> None:
        self._opened, self._output = ExitStack(), layout.output
        self._as_nobody = layout.caps is not None and is_root()
        try:
            root = self._start(command, layout)
            self.folders = {path: self._open(f"{root}{path}") for path in layout.writable}
            self.processes = self._open(f"{root}/proc")
            """The sandbox's own /proc."""
            for path, contents in (files or {}).items():
                self.folders[path].write(contents, mode)
            if layout.caps:
                watcher = threading.Thread(target=self._watch, args=(layout.caps,), name="sandbox caps", daemon=True)
                watcher.start()
                self._opened.callback(watcher.join)
                self._opened.callback(self.kill)
            assert self._process.stdin
            self._process.stdin.write(b"\n")
        except BaseException:
            self.close()
            raise

    def wait(self, seconds: float) -> int | None:
        """Wait up to `seconds`, and return the command's exit status, or None if it is still running."""
        self._owner_thread.join(seconds)
        return self._process.returncode

    def output(self) -> str:
        """Return what the command has written to its standard output and standard error."""
        folder, _, name = self._output.rpartition("/")
        return (self.folders[folder].read(name) or b"").decode(errors="replace")

    def kill(self) -> None:
        """Kill every process in the sandbox, and wait until they have gone. The folders can still be read."""
        with suppress(ProcessLookupError):
            _kill_pidfd(self._pidfd)
        gone = select.poll()
        gone.register(self._pidfd, select.POLLIN)
        gone.poll()
        self._owner_thread.join()

    def close(self) -> None:
        """Kill the sandbox and release its folders."""
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        self.close()

    def _start(self, command: Sequence[str], layout: SandboxLayout) -> str:
        if not (bwrap := shutil.which("bwrap")):
            raise SandboxError("bwrap is not on PATH")
        start_script = ["/bin/sh", "-c", _START_SCRIPT.format(kib=layout.memory << 10, output=layout.output), "sh"]
        read, write = os.pipe()
        with os.fdopen(read, "rb") as info, ExitStack() as held_back:
            with ExitStack() as inherited:
                inherited.callback(os.close, write)
                descriptors = {"--info-fd": write}
                if layout.caps:
                    descriptors["--seccomp"], rules = _pipe(inherited, inherited)
                    os.write(rules, seccomp_filter())
                if self._as_nobody:
                    descriptors["--userns-block-fd"], _ = _pipe(inherited, held_back)
                arguments = [bwrap, *(str(word) for option in descriptors.items() for word in option)]
                arguments += [*_ISOLATION, *(_TO_BECOME_NOBODY if self._as_nobody else _AS_OURSELVES)]
                arguments += [
                    *_layout_arguments(layout),
                    *(layout.caps.launcher() if layout.caps else ()),
                    *start_script,
                    *command,
                ]
                started: Future[subprocess.Popen[bytes]] = Future()
                self._owner_thread = threading.Thread(
                    target=_run_process,
                    args=(arguments, list(descriptors.values()), started),
                    name="sandbox",
                    daemon=True,
                )
                self._owner_thread.start()
                self._process = process = self._opened.enter_context(started.result())
            pid = json.loads(info.read() or "{}").get("child-pid")
            if pid and self._as_nobody:
                map_to_nobody(pid)
        assert process.stdout
        if (line := process.stdout.readline()) != b"\n":
            raise SandboxError(line.decode(errors="replace").strip() or "bwrap ended without a word")
        self._pidfd = _open_pidfd(pid)
        self._opened.callback(os.close, self._pidfd)
        self._opened.callback(self.kill)
        return f"/proc/{pid}/root"

    def _open(self, path: str) -> Folder:
        folder = Folder(path, NOBODY if self._as_nobody else -1)
        self._opened.callback(folder.close)
        return folder

    def _watch(self, caps: Caps) -> None:
        try:
            while self.wait(_POLL_INTERVAL_S) is None and not self.exceeded:
                self.exceeded = caps.exceeded(self.processes, self.folders.values())
        finally:
            self.kill()


def start_piped(command: Sequence[str], layout: SandboxLayout) -> "subprocess.Popen[bytes]":
    """Start a command in a sandbox without caps, with pipes to and from it. It must exit when its input ends."""
    isolation = [option for option in _ISOLATION if option != "--die-with-parent"]
    arguments = [shutil.which("bwrap") or "bwrap", *isolation, *_AS_OURSELVES, *_layout_arguments(layout), *command]
    pipe = subprocess.PIPE
    return subprocess.Popen(arguments, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env={}, cwd="/")


def _pipe(reader: ExitStack, writer: ExitStack) -> tuple[int, int]:
    """Open a pipe whose ends are closed with `reader` and `writer`."""
    read, write = os.pipe()
    reader.callback(os.close, read)
    writer.callback(os.close, write)
    return read, write


def _run_process(arguments: list[str], inherited: list[int], started: "Future[subprocess.Popen[bytes]]") -> None:
    """Start bubblewrap and wait for it.

    A sandbox dies with the thread that started it, so that thread must last as long as the sandbox.
    """
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(
            arguments, 0, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, env={}, cwd="/", pass_fds=inherited
        )
    except Exception as error:
        started.set_exception(error)
    else:
        started.set_result(process)
        process.wait()


def _layout_arguments(layout: SandboxLayout) -> list[str]:
    """Return the arguments of bubblewrap that build a layout."""
    arguments = ["--proc", "/proc", "--dev", "/dev"]
    if layout.caps:
        # /dev/full reads like /dev/zero, but cannot be mapped as memory that is charged to no process.
        arguments += ["--dev-bind", "/dev/full", "/dev/zero"]
        for folder in sorted({each for path in (*layout.readable, *layout.moved, HOME) for each in Path(path).parents}):
            arguments += ["--dir", str(folder)]  # `nobody` cannot enter the folders that bwrap makes by itself.
    for path, size in layout.writable.items():
        arguments += ["--perms", "0777" if layout.caps else "0755", "--size", str(size << 20), "--tmpfs", path]
    for top in map(Path, ("/bin", "/lib", "/lib64")):
        if top.is_symlink():
            arguments += ["--symlink", str(top.readlink()), str(top)]
    for pattern in layout.readable:
        for path in sorted(map(str, Path("/").glob(pattern.removeprefix("/")))):
            arguments += ["--ro-bind-try", path, path]
    for path in sorted((*layout.moved, *layout.hidden)):
        arguments += ["--ro-bind-try", layout.moved[path], path] if path in layout.moved else ["--tmpfs", path]
    for path in layout.hidden:
        arguments += ["--remount-ro", path]
    for name, value in (_VARIABLES | layout.variables).items():
        arguments += ["--setenv", name, value]
    start = HOME if HOME in layout.writable else "/tmp"
    return [*arguments, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", start]


def missing() -> list[str]:
    """Return the reasons why no sandbox can be started on this machine. There is no way to run without one."""
    if not (hasattr(os, "O_DIRECTORY") and (bwrap := shutil.which("bwrap"))):
        return ["the sandbox needs bubblewrap 0.8 or later, on Linux. On Debian, run: apt-get install bubblewrap"]
    return list(_trial_run_errors(bwrap))


@cache
def _trial_run_errors(bwrap: str) -> tuple[str, ...]:
    try:
        Sandbox(["true"], SandboxLayout()).close()
    except OSError as error:
        return (
            f"the sandbox needs a working bubblewrap, 0.8 or later, and user namespaces. {bwrap} failed with: {error}",
        )
    return ()


def _open_pidfd(pid: int) -> int:
    """Return a descriptor that can be polled for the end of a process, and never refers to a later process."""
    return _system_call(_PIDFD_OPEN, pid, 0)


def _kill_pidfd(descriptor: int) -> None:
    """Kill the process of a descriptor. Raise `ProcessLookupError` if it has already ended."""
    _system_call(_PIDFD_SEND_SIGNAL, descriptor, _SIGKILL, 0, 0)


def _system_call(*numbers: int) -> int:
    result: int = ctypes.CDLL(None, use_errno=True).syscall(*map(ctypes.c_long, numbers))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
