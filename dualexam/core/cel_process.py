"""Hands a condition to a child process, since CEL itself cannot be held to a limit on memory or time."""

import atexit
import pickle
import subprocess
import sys
import threading
from contextlib import suppress
from typing import Any, Literal

from . import cel_engine

_SMALL_REQUEST = 20_000
"""Bytes. A condition that passes a limit on so little data is itself at fault, and is not tried again."""


class OverLimitError(Exception):
    """A condition took more memory or time than it may."""

    def __init__(self) -> None:
        memory, seconds = cel_engine.MOST_BYTES // 1_000_000, cel_engine.MOST_SECONDS
        super().__init__(f"it passes the limit of {memory} MB of memory or {seconds:g} s for one condition")


class _Child:
    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._one_call = threading.Lock()
        self._refused: set[str] = set()
        atexit.register(self._stop)

    def call(self, name: Literal["check", "evaluate"], source: str, *arguments: object) -> Any:
        """Call a function of `cel_engine`. Raises `OverLimitError`."""
        request = pickle.dumps((name, (source, *arguments)))
        with self._one_call:
            if source in self._refused:
                raise OverLimitError
            if self._process is None or self._process.poll() is not None:
                pipe, command = subprocess.PIPE, [sys.executable, "-P", cel_engine.__file__]
                self._process = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
            assert self._process.stdin and self._process.stdout
            answer = None
            try:
                with suppress(OSError, EOFError, pickle.UnpicklingError):
                    self._process.stdin.write(request)
                    self._process.stdin.flush()
                    answer = pickle.load(self._process.stdout)
            finally:
                if answer is None:
                    self._stop()
            if answer is not None:
                return answer
            if len(request) < _SMALL_REQUEST:
                self._refused.add(source)
            raise OverLimitError

    def _stop(self) -> None:
        process, self._process = self._process, None
        if process:
            with suppress(OSError), process:
                process.terminate()


call = _Child().call
