"""The desktop's time, which passes only when it is told to, and the wait until its programs have nothing to do.

Every program reads the time from one file, through libfaketime. The kernel tells which threads are asleep, and for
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
CALLS = {"x86_64": {b"7": "poll", b"271": "ppoll", b"230": "sleep"}, "aarch64": {b"73": "ppoll", b"115": "sleep"}}
_FRAME = 17
"""Time moves by at least this many milliseconds, so that timers close together cost one jump."""
_BRIEF = 250
"""A thread that cannot be roused wakes when its timeout has really passed. It is waited for up to this one."""
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.0005, 0.02
_SPIN = os.sysconf("SC_CLK_TCK") if hasattr(os, "sysconf") else 100
"""A thread that works for a second of processor time may be watching the clock, so it is then let see time pass."""
_PATIENCE = 90.0
"""Real seconds after which an action returns though a program is still at work."""


class _Sleep(NamedTuple):
    switches: bytes
    """The counts of context switches, which change if the thread has run."""
    timeout: int | None
    since: int


def reading(milliseconds: int) -> bytes:
    """A hair fast, since libfaketime rounds down, and a timer that is a microsecond short would cost another jump."""
    return f"{START + timedelta(milliseconds=milliseconds * 1.0002):%Y-%m-%d %H:%M:%S.%f}\n".encode()


class Clock:
    def __init__(self, sandbox: Sandbox, folder: str) -> None:
        self._processes = sandbox.processes.descriptor
        self._file = os.open(FILE, os.O_WRONLY | os.O_NOFOLLOW, dir_fd=sandbox.folders[folder].descriptor)
        self._calls = CALLS[platform.machine()]
        self._sleeps: dict[str, _Sleep] = {}
        self._busy: str | None = None
        self._now = 0

    def run(self, milliseconds: int, rouse: Callable[[], None]) -> None:
        """Lets that much time pass. `rouse` makes the programs' main loops look at the clock."""
        end, limit = self._now + milliseconds, time.monotonic() + _PATIENCE
        while self._rest(limit):
            timers = [(each.since + each.timeout, each.timeout) for each in self._sleeps.values() if each.timeout]
            if any(due <= self._now and timeout <= _BRIEF for due, timeout in timers):
                time.sleep(0.004)
                continue
            end = max(end, self._now)
            due = min((due for due, _ in timers if due > self._now), default=end + 1)
            self._set(min(max(due, self._now + _FRAME), end))
            if due > end:
                return
            rouse()

    def close(self) -> None:
        os.close(self._file)

    def _set(self, now: int) -> None:
        self._now = now
        os.pwrite(self._file, reading(now), 0)

    def _rest(self, limit: float) -> bool:
        """Two looks that find the same threads in the same sleep prove a moment at which none had work to do."""
        pause = _SHORTEST_PAUSE
        worked: dict[str, int] = {}
        while time.monotonic() < limit:
            before = self._sleeps
            if self._look():
                if self._sleeps == before:
                    return True
            else:
                time.sleep(pause)
                pause = min(pause * 1.5, _LONGEST_PAUSE)
                if pause == _LONGEST_PAUSE and self._spins(worked):
                    worked.clear()
                    self._set(self._now + _BRIEF)
        return False

    def _spins(self, worked: dict[str, int]) -> bool:
        """`worked` holds each busy thread's processor time when it was first seen."""
        try:
            ticks = sum(map(int, self._read(f"{self._busy}/stat").rpartition(b")")[2].split()[11:13]))
        except (FileNotFoundError, ProcessLookupError):
            return False
        return ticks - worked.setdefault(str(self._busy), ticks) >= _SPIN

    def _look(self) -> bool:
        """False if some thread is at work."""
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
        except PermissionError:  # One that has ended, and is yet to be collected.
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
