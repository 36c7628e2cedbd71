"""Linux's descriptors for processes. Python builds for an older libc, such as conda's, have no functions for them."""

import ctypes
import os

_SEND_SIGNAL, _OPEN, _SIGKILL = 424, 434, 9
"""These two system calls, and that signal, have the same numbers on every architecture."""


def open_process(pid: int) -> int:
    """Return a descriptor that can be polled for the end of a process, and that no later process can be taken for."""
    return _system_call(_OPEN, pid, 0)


def kill_process(descriptor: int) -> None:
    """Raises `ProcessLookupError` if it has ended."""
    _system_call(_SEND_SIGNAL, descriptor, _SIGKILL, 0, 0)


def _system_call(*numbers: int) -> int:
    result: int = ctypes.CDLL(None, use_errno=True).syscall(*map(ctypes.c_long, numbers))
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result
