"""One running copy of a user's script, in a process group of its own that never outlives this process."""

import os
import re
import shlex
import signal
import subprocess
import threading
from collections import deque
from collections.abc import Collection, Mapping, Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import IO

from ..core.errors import misspelt, printable
from ..core.secrets import scrub_message

GRACE = 2
"""Seconds between asking a script to end and making it. Launchers use them to end their workers."""
_WATCHDOG = f'read -r _; kill -TERM -"$1" && sleep {GRACE} && kill -KILL -"$1"'
"""Its input closes when this process ends, even if it is killed."""
_TAIL = 20
PLACEHOLDER = re.compile(r"\{(\w+)\}")


def check_line(line: str, placeholders: Collection[str]) -> list[str]:
    """Gives the placeholders that a command line uses. Raises `ValueError` if it is none."""
    try:
        words = shlex.split(line)
    except ValueError:
        raise ValueError("a quote in the command is not closed") from None
    if not words:
        raise ValueError("the command is empty")
    if re.match(r"\w+=", words[0]) or {"&&", "||", "|", ";", ">", "<"} & set(words):
        raise ValueError("no shell runs this command. Use the settings `env` and `log`, or a shell script of your own")
    names = PLACEHOLDER.findall(line)
    if slip := next(filter(None, (misspelt("placeholder", name, placeholders) for name in names)), None):
        raise ValueError(slip)
    return [name for name in names if name in placeholders]


class Process:
    def __init__(self, words: Sequence[str], cwd: str, env: Mapping[str, str], log: str | None) -> None:
        pipe, nowhere = subprocess.PIPE, subprocess.DEVNULL
        self._log = log
        self._awaited, self._answered = b"", threading.Event()
        self._stopping = threading.Lock()
        self._is_stopped = False
        self._out, self._err = deque[str](maxlen=_TAIL), deque[str](maxlen=_TAIL)
        self._child = subprocess.Popen(
            words, bufsize=0, cwd=cwd, env=env, stdin=pipe, stdout=pipe, stderr=pipe, start_new_session=True
        )
        self._watchdog = subprocess.Popen(
            ["/bin/sh", "-c", _WATCHDOG, "sh", str(self._child.pid)],
            stdin=pipe,
            stdout=nowhere,
            stderr=nowhere,
            start_new_session=True,
        )
        streams = ((self._child.stdout, self._out), (self._child.stderr, self._err))
        self._listeners = [threading.Thread(target=self._listen, args=each, daemon=True) for each in streams]
        for listener in self._listeners:
            listener.start()

    @property
    def status(self) -> int | None:
        """None while it runs."""
        return self._child.poll()

    @property
    def tail(self) -> list[str]:
        """The last lines of its stderr, or of its stdout if it wrote none there."""
        return [scrub_message(line) for line in list(self._err or self._out)]

    def ask(self, line: str, awaited: str) -> None:
        self._awaited = awaited.encode()
        self._answered.clear()
        self._err.clear()
        # From a thread, since a script that is loading, or that never reads, would block the write.
        threading.Thread(target=self._write, args=(f"{line}\n".encode(),), daemon=True).start()

    def answers(self, seconds: float) -> bool:
        return self._answered.wait(seconds)

    def hang_up(self) -> None:
        assert self._child.stdin is not None
        self._child.stdin.close()

    def stop(self, *, at_once: bool = False) -> None:
        """Ends it and all that it started. Unless `at_once`, it first sees its input end, and may leave by itself."""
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
            self._child.wait(GRACE)

    def _write(self, data: bytes) -> None:
        assert self._child.stdin is not None
        with suppress(OSError, ValueError):
            while data:
                data = data[self._child.stdin.write(data) :]

    def _listen(self, stream: IO[bytes], lines: deque[str]) -> None:
        """Any bytes may come, with or without line ends: progress bars, other encodings, the answer amid them."""
        recent = unended = b""
        with stream, ExitStack() as stack:
            log = stack.enter_context(Path(self._log).open("ab", buffering=0)) if self._log else None
            while chunk := stream.read(1 << 16):
                if log:
                    with suppress(OSError):
                        log.write(chunk)
                *ended, unended = re.split(rb"[\r\n]", unended[-1000:] + chunk)
                lines.extend(_text(line) for line in ended[-2 * _TAIL :] if line.strip())
                recent = recent[-100:] + chunk
                if self._awaited and self._awaited in recent:
                    self._answered.set()
        if unended.strip():
            lines.append(_text(unended))


def _text(line: bytes) -> str:
    return printable(re.sub(r"\x1b\[[\d;]*[A-Za-z]", "", line[:1000].decode(errors="replace")))
