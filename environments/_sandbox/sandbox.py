"""One command in bubblewrap: no network, none of the user's files or variables, and no life after ours."""

import json
import os
import shutil
import signal
import subprocess
import threading
from collections.abc import Mapping, Sequence
from concurrent.futures import Future
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import Self

from dualexam.core import Frozen

from .folder import Folder

HOME = "/home/user"
_ISOLATION = (
    *("--unshare-all", "--unshare-user", "--disable-userns", "--die-with-parent", "--new-session"),
    *("--cap-drop", "ALL", "--clearenv", "--uid", "1000", "--gid", "1000", "--hostname", "computer"),
)
_VARIABLES = {"HOME": HOME, "USER": "user", "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", "TZ": "UTC"}
_GATE = 'ulimit -c 0 && ulimit -v {kib} && echo && read _ && exec "$@" </dev/null >/tmp/.output 2>&1'
"""Holds the command back until its folders are open and filled, while nothing in the sandbox can interfere."""


class SandboxError(OSError):
    pass


class Layout(Frozen):
    """All that a sandbox holds."""

    readable: tuple[str, ...] = ("/usr/bin", "/usr/lib", "/usr/lib64", "/usr/share", "/etc/ld.so.cache")
    """Glob patterns of this machine's files and folders, to be read at the same paths. They must include `sh`."""
    writable: dict[str, int] = {HOME: 64, "/tmp": 64}
    """Empty folders in memory, with their sizes in MiB. They must include /tmp."""
    variables: dict[str, str] = {}
    memory: int = 4096
    """The most address space of each process, in MiB."""


class Sandbox:
    """Starts a command, with `files` by writable folder and path. It leaves nothing on this machine's disk."""

    def __init__(
        self, command: Sequence[str], layout: Layout, files: Mapping[str, Mapping[str, bytes]] | None = None
    ) -> None:
        self._opened = ExitStack()
        try:
            root = self._start(command, layout)
            self.folders = {path: self._open(f"{root}{path}") for path in layout.writable}
            self.processes = self._open(f"{root}/proc")
            """The sandbox's own /proc."""
            for path, contents in (files or {}).items():
                self.folders[path].write(contents)
            assert self._process.stdin
            self._process.stdin.write(b"\n")
        except BaseException:
            self.close()
            raise

    def wait(self, seconds: float) -> int | None:
        """The command's exit status, or None if it is still running by then."""
        self._keeper.join(seconds)
        return self._process.returncode

    def output(self) -> str:
        """What the command has written to its standard output and error."""
        return (self.folders["/tmp"].read(".output") or b"").decode(errors="replace")

    def kill(self) -> None:
        """Returns when every process in the sandbox has gone. Its folders can still be read."""
        with suppress(ProcessLookupError):
            signal.pidfd_send_signal(self._first, signal.SIGKILL)
        self._keeper.join()

    def close(self) -> None:
        self._opened.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *raised: object) -> None:
        self.close()

    def _start(self, command: Sequence[str], layout: Layout) -> str:
        if not (bwrap := shutil.which("bwrap")):
            raise SandboxError("bwrap is not on PATH")
        gate = _GATE.format(kib=layout.memory << 10)
        read, write = os.pipe()
        with os.fdopen(read, "rb") as info:
            with os.fdopen(write, "wb"):
                arguments = [bwrap, "--info-fd", str(write), *_arguments(layout), "/bin/sh", "-c", gate, "sh"]
                started: Future[subprocess.Popen[bytes]] = Future()
                self._keeper = threading.Thread(
                    target=_keep, args=([*arguments, *command], write, started), name="sandbox", daemon=True
                )
                self._keeper.start()
                self._process = process = self._opened.enter_context(started.result())
            assert process.stdout
            if (said := process.stdout.readline()) != b"\n":
                raise SandboxError(said.decode(errors="replace").strip() or "bwrap ended without a word")
            first = json.load(info)["child-pid"]
        self._first = os.pidfd_open(first)
        self._opened.callback(os.close, self._first)
        self._opened.callback(self.kill)
        return f"/proc/{first}/root"

    def _open(self, path: str) -> Folder:
        folder = Folder(path)
        self._opened.callback(folder.close)
        return folder


def _keep(arguments: list[str], info: int, started: "Future[subprocess.Popen[bytes]]") -> None:
    """A sandbox dies with the thread that started it, so that must be a thread that lasts as long."""
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(
            arguments, 0, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, env={}, cwd="/", pass_fds=[info]
        )
    except Exception as error:
        started.set_exception(error)
    else:
        started.set_result(process)
        process.wait()


def _arguments(layout: Layout) -> list[str]:
    arguments = [*_ISOLATION, "--proc", "/proc", "--dev", "/dev"]
    for path, size in layout.writable.items():
        arguments += ["--size", str(size << 20), "--tmpfs", path]
    for top in map(Path, ("/bin", "/lib", "/lib64")):
        if top.is_symlink():
            arguments += ["--symlink", str(top.readlink()), str(top)]
    for pattern in layout.readable:
        for path in sorted(map(str, Path("/").glob(pattern.removeprefix("/")))):
            arguments += ["--ro-bind-try", path, path]
    for name, value in (_VARIABLES | layout.variables).items():
        arguments += ["--setenv", name, value]
    start = HOME if HOME in layout.writable else "/tmp"
    return [*arguments, "--remount-ro", "/dev", "--remount-ro", "/", "--chdir", start]


def missing() -> list[str]:
    """Why no sandbox can be had here. There is no way to run without one."""
    if not (bwrap := shutil.which("bwrap")):
        return ["bubblewrap 0.8 or later, on Linux. On Debian, run: apt-get install bubblewrap"]
    return list(_faults(bwrap))


@cache
def _faults(bwrap: str) -> tuple[str, ...]:
    try:
        Sandbox(["true"], Layout()).close()
    except OSError as error:
        return (f"a working bubblewrap, 0.8 or later, which needs user namespaces. {bwrap} failed with: {error}",)
    return ()
