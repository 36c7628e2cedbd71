"""Runs a user's command in a process group of its own, which never outlives this process.

An outside agent's harness can also be isolated with bubblewrap, which hides the answers and the results from it. The
harness keeps the network and the user's other files, because it needs its model, its code and its keys.
"""

import importlib.util
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
import threading
from collections import deque
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path
from typing import IO, Protocol, runtime_checkable

from ..core.errors import misspelt, printable
from ..core.plugins import cache_folder
from ..core.secrets import scrub_message

GRACE_S = 2
"""The seconds between asking a script to end and killing it. Launchers use this time to end their workers."""
_WATCHDOG = f'read -r _; kill -TERM -"$1" && sleep {GRACE_S} && kill -KILL -"$1"'
"""A shell script that ends a process group when its input closes. That happens even if this process is killed."""
_TAIL_LINES = 20
PLACEHOLDER = re.compile(r"\{(\w+)\}")

NOT_ISOLATED = "not-isolated"
"""The label of a run whose agent could read the answers and the results."""
_BWRAP_BASE_OPTIONS = ("--dev-bind", "/", "/", "--unshare-pid", "--proc", "/proc", "--cap-drop", "ALL")
"""Shares the file system, but hides other processes: their command lines and open files lead to the hidden paths."""


def check_command_line(line: str, placeholders: Collection[str]) -> list[str]:
    """Return the placeholders that a command line uses. Raises `ValueError` if the line is not a valid command."""
    try:
        words = shlex.split(line)
    except ValueError:
        raise ValueError("a quote in the command is not closed") from None
    if not words:
        raise ValueError("the command is empty")
    if re.match(r"\w+=", words[0]) or {"&&", "||", "|", ";", ">", "<"} & set(words):
        raise ValueError("no shell runs this command. Use the settings `env` and `log`, or a shell script of your own")
    names = PLACEHOLDER.findall(line)
    if typo := next(filter(None, (misspelt("placeholder", name, placeholders) for name in names)), None):
        raise ValueError(typo)
    return [name for name in names if name in placeholders]


class Process:
    """One running copy of a user's command. Its output is read in the background, and copied to `log` if given."""

    def __init__(self, words: Sequence[str], cwd: str, env: Mapping[str, str], log: str | None) -> None:
        pipe, devnull = subprocess.PIPE, subprocess.DEVNULL
        self._log = log
        self._awaited, self._answered = b"", threading.Event()
        self._stopping = threading.Lock()
        self._is_stopped = False
        self._out, self._err = deque[str](maxlen=_TAIL_LINES), deque[str](maxlen=_TAIL_LINES)
        self._child = subprocess.Popen(
            words, bufsize=0, cwd=cwd, env=env, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG, "sh", str(self._child.pid)],
            stdin=pipe,
            stdout=devnull,
            stderr=devnull,
            start_new_session=True,
        )
        streams = ((self._child.stdout, self._out), (self._child.stderr, self._err))
        self._listeners = [threading.Thread(target=self._listen, args=each, daemon=True) for each in streams]
        for listener in self._listeners:
            listener.start()

    @property
    def status(self) -> int | None:
        """The exit status, or None while the process runs."""
        return self._child.poll()

    @property
    def tail(self) -> list[str]:
        """The last lines of its stderr, or of its stdout if it wrote none there."""
        return [scrub_message(line) for line in list(self._err or self._out)]

    def ask(self, line: str, awaited: str) -> None:
        """Write a line to the process, and start watching its output for the text `awaited`."""
        self._awaited = awaited.encode()
        self._answered.clear()
        self._err.clear()
        # Write from a thread, because a script that is loading, or that never reads, would block the write.
        threading.Thread(target=self._write, args=(f"{line}\n".encode(),), daemon=True).start()

    def answers(self, seconds: float) -> bool:
        """Wait up to this many seconds for the awaited text, and return whether it has come."""
        return self._answered.wait(seconds)

    def hang_up(self) -> None:
        """Close the standard input of the process."""
        assert self._child.stdin is not None
        self._child.stdin.close()

    def stop(self, *, at_once: bool = False) -> None:
        """End the process and all that it started.

        Unless `at_once` is set, its input is closed first, and it gets time to exit by itself.
        """
        with self._stopping:
            if self._is_stopped:
                return
            if not at_once:
                self.hang_up()
                self._wait()
            self._signal(signal.SIGTERM)
            self._wait()
            self._signal(signal.SIGKILL)
            self._wait()
            self._watchdog.kill()
            self._watchdog.communicate()
            self.hang_up()
            for listener in self._listeners:
                listener.join(1)
            self._is_stopped = True

    def _signal(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._child.pid, number)

    def _wait(self) -> None:
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(GRACE_S)

    def _write(self, data: bytes) -> None:
        assert self._child.stdin is not None
        with suppress(OSError, ValueError):
            while data:
                data = data[self._child.stdin.write(data) :]

    def _listen(self, stream: IO[bytes], lines: deque[str]) -> None:
        """Read one output stream, keep its last lines, and watch for the awaited text.

        Any bytes may come, with or without line ends. The answer may be among progress bars or text in other encodings.
        """
        recent = partial_line = b""
        with stream, ExitStack() as stack:
            log = stack.enter_context(Path(self._log).open("ab", buffering=0)) if self._log else None
            while chunk := stream.read(1 << 16):
                if log:
                    with suppress(OSError):
                        log.write(chunk)
                *ended, partial_line = re.split(rb"[\r\n]", partial_line[-1000:] + chunk)
                lines.extend(_text(line) for line in ended[-2 * _TAIL_LINES :] if line.strip())
                recent = recent[-100:] + chunk
                if self._awaited and self._awaited in recent:
                    self._answered.set()
        if partial_line.strip():
            lines.append(_text(partial_line))


@runtime_checkable
class HidesPaths(Protocol):
    """An agent that starts a user's program."""

    def hide_paths(self, paths: Sequence[Path]) -> None:
        """Hide these files and folders from the program."""


def can_isolate() -> bool:
    """Return whether bubblewrap is installed, and is allowed to make namespaces."""
    return (program := shutil.which("bwrap")) is not None and _bwrap_works(program)


def isolated(words: Sequence[str], private: Iterable[Path], folder: Path) -> list[str]:
    """Return a command line that runs `words` in `folder`, with the private paths empty.

    The folder's neighbours, which belong to other seats, are hidden too.
    """
    needed = [Path.home(), Path(sys.prefix), Path(tempfile.gettempdir()), *map(Path, filter(os.path.isabs, words))]
    needed = [Path(os.path.realpath(path)) for path in needed]
    found = {path.resolve() for path in (*_with_bytecode(private), *_answer_paths()) if path.exists()}
    hidden = {path for path in found if not any(each.is_relative_to(path) for each in needed)}
    masks: list[str] = []
    for path in sorted(path for path in hidden if hidden.isdisjoint(path.parents)):
        masks += ["--tmpfs", str(path)] if path.is_dir() else ["--ro-bind", os.devnull, str(path)]
    own = ["--tmpfs", str(folder.parent), "--bind", str(folder), str(folder), "--chdir", str(folder)]
    return [shutil.which("bwrap") or "bwrap", *_BWRAP_BASE_OPTIONS, *masks, *own, "--", *words]


def _text(line: bytes) -> str:
    return printable(re.sub(r"\x1b\[[\d;]*[A-Za-z]", "", line[:1000].decode(errors="replace")))


@cache
def _bwrap_works(program: str) -> bool:
    return subprocess.run([program, *_BWRAP_BASE_OPTIONS, "true"], capture_output=True).returncode == 0


def _with_bytecode(paths: Iterable[Path]) -> Iterator[Path]:
    for path in paths:
        yield path
        if path.suffix == ".py":
            yield Path(importlib.util.cache_from_source(str(path)))


def _answer_paths() -> Iterator[Path]:
    """Yield the paths that hold answers: the shipped environments, specs and renders, and a clone's history."""
    for name in ("environments", "specs"):
        spec = importlib.util.find_spec(f"dualexam.{name}")
        yield from map(Path, (spec and spec.submodule_search_locations) or ())
    yield cache_folder()
    if ((clone := Path(__file__).parents[2]) / "pyproject.toml").is_file():
        yield from (clone / ".git", clone / "build")
