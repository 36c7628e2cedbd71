"""One command in bubblewrap: no network, none of the user's files or variables, and no life after ours."""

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

from .caps import NOBODY, Caps, call_filter, is_root, map_to_nobody
from .folder import Folder
from .pidfd import kill_process, open_process

HOME = "/home/user"
_ISOLATION = (
    *("--unshare-all", "--unshare-user", "--die-with-parent", "--new-session"),
    *("--cap-drop", "ALL", "--clearenv", "--hostname", "computer"),
)
_AS_OURSELVES = ("--disable-userns", "--uid", "1000", "--gid", "1000")
_TO_BECOME_NOBODY = ("--cap-add", "CAP_SETUID", "--cap-add", "CAP_SETGID", "--cap-add", "CAP_SETPCAP")
_WATCH_SECONDS = 0.02
_VARIABLES = {"HOME": HOME, "USER": "user", "PATH": "/usr/bin:/bin", "LANG": "C.UTF-8", "TZ": "UTC"}
_GATE = 'ulimit -c 0 && ulimit -v {kib} && echo && read _ && exec "$@" </dev/null >{output} 2>&1'
"""Holds the command back until its folders are open and filled, while nothing in the sandbox can interfere."""


class SandboxError(OSError):
    pass


class Layout(Frozen):
    """All that a sandbox holds."""

    readable: tuple[str, ...] = ("/usr/bin", "/usr/lib", "/usr/lib64", "/usr/share", "/etc/ld.so.cache")
    """Glob patterns of this machine's files and folders, to be read at the same paths. They must include `sh`."""
    moved: dict[str, str] = {}
    """More to be read: by its path inside, a file or folder of this machine."""
    hidden: tuple[str, ...] = ()
    """Folders within all those, which show nothing but what is moved into them."""
    writable: dict[str, int] = {HOME: 64, "/tmp": 64}
    """Empty folders in memory, with their sizes in MiB. They must include /tmp."""
    output: str = "/tmp/.output"
    """The file, directly in one of them, that takes the command's output."""
    variables: dict[str, str] = {}
    memory: int = 4096
    """The most address space of each process, in MiB."""
    caps: Caps | None = None


class Sandbox:
    """Starts a command, with `files` by writable folder and path. It leaves nothing on this machine's disk."""

    exceeded: str | None = None
    """The cap for which it was killed."""

    def __init__(
        self,
        command: Sequence[str],
        layout: Layout,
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
        """The command's exit status, or None if it is still running by then."""
        self._keeper.join(seconds)
        return self._process.returncode

    def output(self) -> str:
        """What the command has written to its standard output and error."""
        folder, _, name = self._output.rpartition("/")
        return (self.folders[folder].read(name) or b"").decode(errors="replace")

    def kill(self) -> None:
        """Returns when every process in the sandbox has gone. Its folders can still be read."""
        with suppress(ProcessLookupError):
            kill_process(self._first)
        gone = select.poll()
        gone.register(self._first, select.POLLIN)
        gone.poll()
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
        gate = ["/bin/sh", "-c", _GATE.format(kib=layout.memory << 10, output=layout.output), "sh"]
        read, write = os.pipe()
        with os.fdopen(read, "rb") as info, ExitStack() as held_back:
            with ExitStack() as lent:
                lent.callback(os.close, write)
                descriptors = {"--info-fd": write}
                if layout.caps:
                    descriptors["--seccomp"], rules = _pipe(lent, lent)
                    os.write(rules, call_filter())
                if self._as_nobody:
                    descriptors["--userns-block-fd"], _ = _pipe(lent, held_back)
                arguments = [bwrap, *(str(word) for option in descriptors.items() for word in option)]
                arguments += [*_ISOLATION, *(_TO_BECOME_NOBODY if self._as_nobody else _AS_OURSELVES)]
                arguments += [*_contents(layout), *(layout.caps.launcher() if layout.caps else ()), *gate, *command]
                started: Future[subprocess.Popen[bytes]] = Future()
                self._keeper = threading.Thread(
                    target=_keep, args=(arguments, list(descriptors.values()), started), name="sandbox", daemon=True
                )
                self._keeper.start()
                self._process = process = self._opened.enter_context(started.result())
            first = json.loads(info.read() or "{}").get("child-pid")
            if first and self._as_nobody:
                map_to_nobody(first)
        assert process.stdout
        if (said := process.stdout.readline()) != b"\n":
            raise SandboxError(said.decode(errors="replace").strip() or "bwrap ended without a word")
        self._first = open_process(first)
        self._opened.callback(os.close, self._first)
        self._opened.callback(self.kill)
        return f"/proc/{first}/root"

    def _open(self, path: str) -> Folder:
        folder = Folder(path, NOBODY if self._as_nobody else -1)
        self._opened.callback(folder.close)
        return folder

    def _watch(self, caps: Caps) -> None:
        try:
            while self.wait(_WATCH_SECONDS) is None and not self.exceeded:
                self.exceeded = caps.exceeded(self.processes, self.folders.values())
        finally:
            self.kill()


def _pipe(reader: ExitStack, writer: ExitStack) -> tuple[int, int]:
    """Each end is closed with its stack."""
    read, write = os.pipe()
    reader.callback(os.close, read)
    writer.callback(os.close, write)
    return read, write


def _keep(arguments: list[str], lent: list[int], started: "Future[subprocess.Popen[bytes]]") -> None:
    """A sandbox dies with the thread that started it, so that must be a thread that lasts as long."""
    pipe = subprocess.PIPE
    try:
        process = subprocess.Popen(
            arguments, 0, stdin=pipe, stdout=pipe, stderr=subprocess.STDOUT, env={}, cwd="/", pass_fds=lent
        )
    except Exception as error:
        started.set_exception(error)
    else:
        started.set_result(process)
        process.wait()


def _contents(layout: Layout) -> list[str]:
    arguments = ["--proc", "/proc", "--dev", "/dev"]
    if layout.caps:  # It reads the same, and cannot be mapped as memory that is charged to no process.
        arguments += ["--dev-bind", "/dev/full", "/dev/zero"]
        for folder in sorted({each for path in (*layout.readable, *layout.moved, HOME) for each in Path(path).parents}):
            arguments += ["--dir", str(folder)]  # Those that bwrap makes unasked are closed to `nobody`.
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
    """Why no sandbox can be had here. There is no way to run without one."""
    if not (hasattr(os, "O_DIRECTORY") and (bwrap := shutil.which("bwrap"))):
        return ["the sandbox needs bubblewrap 0.8 or later, on Linux. On Debian, run: apt-get install bubblewrap"]
    return list(_faults(bwrap))


@cache
def _faults(bwrap: str) -> tuple[str, ...]:
    try:
        Sandbox(["true"], Layout()).close()
    except OSError as error:
        return (
            f"the sandbox needs a working bubblewrap, 0.8 or later, and user namespaces. {bwrap} failed with: {error}",
        )
    return ()
