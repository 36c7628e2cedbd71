"""The desktop's virtual time, which passes only when it is told to, and waits until the programs are idle.

Every program reads the time from one file, through libfaketime. The kernel reports which threads are asleep, and for
how long each has asked to sleep. So time can jump from one timer to the next, however slow or busy the machine is.
"""

import os
import platform
import struct
import time
from collections.abc import Callable
from datetime import datetime, timedelta
from typing import NamedTuple

from .._shared.sandbox import Sandbox

FILE = "clock"
START = datetime(2025, 3, 31, 9)
WAIT_CALLS = {"x86_64": {b"7": "poll", b"271": "ppoll", b"230": "sleep"}, "aarch64": {b"73": "ppoll", b"115": "sleep"}}
"""The numbers of the system calls in which a thread may wait with a timeout, for each supported processor."""
_MIN_JUMP_MS = 17
"""The smallest jump in time, so that timers that are close together cost only one jump."""
_MAX_REAL_WAIT_MS = 250
"""The longest timeout that is waited for in real time.

A thread that cannot be woken wakes only when its timeout has really passed.
"""
_MIN_POLL_S, _MAX_POLL_S = 0.0005, 0.02
_SPIN_TICKS = os.sysconf("SC_CLK_TCK") if hasattr(os, "sysconf") else 100
"""One second of processor time, in ticks.

A thread that works for this long may be polling the clock, so time is then moved on for it.
"""
_IDLE_TIMEOUT_S = 90.0
"""The real time after which an action returns even though a program is still busy."""


class _Sleep(NamedTuple):
    """A sleeping thread's timeout, and the virtual time at which it fell asleep, in milliseconds."""

    switches: bytes
    """The counts of context switches, which change if the thread has run."""
    timeout: int | None
    since: int


def file_content(milliseconds: int) -> bytes:
    """Return the contents of the clock file at a virtual time.

    The clock runs very slightly fast. libfaketime rounds down, and a timer that is a microsecond short would cost
    another jump.
    """
    return f"{START + timedelta(milliseconds=milliseconds * 1.0002):%Y-%m-%d %H:%M:%S.%f}\n".encode()


class VirtualClock:
    """Controls the time that the programs in one sandbox see."""

    def __init__(self, sandbox: Sandbox, folder: str) -> None:
        self._processes = sandbox.processes.descriptor
        self._file = os.open(FILE, os.O_WRONLY | os.O_NOFOLLOW, dir_fd=sandbox.folders[folder].descriptor)
        self._calls = WAIT_CALLS[platform.machine()]
        self._sleeps: dict[str, _Sleep] = {}
        self._busy: str | None = None
        self._now = 0

    def run(self, milliseconds: int, wake: Callable[[], None]) -> None:
        """Let this much virtual time pass. `wake` must make the programs' main loops look at the clock."""
        end, limit = self._now + milliseconds, time.monotonic() + _IDLE_TIMEOUT_S
        while self._wait_until_idle(limit):
            timers = [(each.since + each.timeout, each.timeout) for each in self._sleeps.values() if each.timeout]
            if any(due <= self._now and timeout <= _MAX_REAL_WAIT_MS for due, timeout in timers):
                time.sleep(0.004)
                continue
            end = max(end, self._now)
            due = min((due for due, _ in timers if due > self._now), default=end + 1)
            self._set(min(max(due, self._now + _MIN_JUMP_MS), end))
            if due > end:
                return
            wake()

    def close(self) -> None:
        """Close the clock file."""
        os.close(self._file)

    def _set(self, now: int) -> None:
        self._now = now
        os.pwrite(self._file, file_content(now), 0)

    def _wait_until_idle(self, limit: float) -> bool:
        """Wait until all threads are idle. Return False if the real time `limit` comes first.

        Two scans that find the same threads in the same sleeps prove that at some moment none had work to do.
        """
        pause = _MIN_POLL_S
        worked: dict[str, int] = {}
        while time.monotonic() < limit:
            before = self._sleeps
            if self._scan_threads():
                if self._sleeps == before:
                    return True
            else:
                time.sleep(pause)
                pause = min(pause * 1.5, _MAX_POLL_S)
                if pause == _MAX_POLL_S and self._is_spinning(worked):
                    worked.clear()
                    self._set(self._now + _MAX_REAL_WAIT_MS)
        return False

    def _is_spinning(self, worked: dict[str, int]) -> bool:
        """Return whether the busy thread seems to poll the clock.

        `worked` holds each busy thread's processor time when it was first seen.
        """
        try:
            ticks = sum(map(int, self._read(f"{self._busy}/stat").rpartition(b")")[2].split()[11:13]))
        except (FileNotFoundError, ProcessLookupError):
            return False
        return ticks - worked.setdefault(str(self._busy), ticks) >= _SPIN_TICKS

    def _scan_threads(self) -> bool:
        """Record how each thread sleeps. Return False if some thread is busy."""
        sleeps = {}
        try:
            if self._busy and not self._switches(self._busy):
                return False
            for process in filter(str.isdigit, self._list(".")):
                for thread in (f"{process}/task/{name}" for name in self._list(f"{process}/task")):
                    self._busy = thread
                    if not (switches := self._switches(thread)):
                        return False
                    known = self._sleeps.get(thread)
                    if not (sleep := known if known and known.switches == switches else self._sleep(thread, switches)):
                        return False
                    sleeps[thread] = sleep
        except (FileNotFoundError, ProcessLookupError):
            self._busy = None
            return False
        self._busy, self._sleeps = None, sleeps
        return True

    def _list(self, path: str) -> list[str]:
        folder = os.open(path, os.O_RDONLY, dir_fd=self._processes)
        try:
            return os.listdir(folder)  # noqa: PTH208
        finally:
            os.close(folder)

    def _switches(self, thread: str) -> bytes | None:
        status = self._read(f"{thread}/status")
        state = status.partition(b"\nState:\t")[2][:1]
        return None if state in b"RD" else status.partition(b"\nvoluntary_ctxt_switches:")[2]

    def _sleep(self, thread: str, switches: bytes) -> _Sleep | None:
        try:
            number, *arguments = self._read(f"{thread}/syscall").split()
        except PermissionError:  # The thread has ended, and has not been collected yet.
            return _Sleep(switches, None, self._now)
        call, timeout = self._calls.get(number), None
        if number == b"running" or call == "sleep":
            return None
        if call == "poll" and (given := int(arguments[2], 16) & 0xFFFFFFFF) < 1 << 31:
            timeout = given
        elif call == "ppoll" and (address := int(arguments[2], 16)):
            seconds, nanoseconds = struct.unpack("qq", self._read(f"{thread}/mem", 16, address))
            timeout = seconds * 1000 - nanoseconds // -1_000_000
        return _Sleep(switches, timeout, self._now)

    def _read(self, path: str, size: int = 8192, offset: int = 0) -> bytes:
        file = os.open(path, os.O_RDONLY, dir_fd=self._processes)
        try:
            return os.pread(file, size, offset)
        finally:
            os.close(file)
