"""Renders, kept on disk by what they were made from. It may be deleted at any time, and may be read-only."""

import hashlib
import math
import os
import threading
import time
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from weakref import WeakValueDictionary

from dualexam.core import InputError
from dualexam.core.environment import cache_folder
from dualexam.core.words import digest

SIZE_SETTING = "DUALEXAM_CACHE_GB"
_USUAL_GIGABYTES = 10
_making: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
_finding = threading.Lock()


def makers_of(scene: Path) -> tuple[str, str, str]:
    """All that its renders depend on, besides what is asked for."""
    return _sources(Path(__file__).parent), _sources(scene.parent), scene.name


@cache
def _sources(folder: Path) -> str:
    files = sorted(file for file in folder.iterdir() if file.suffix in (".py", ".xml"))
    return digest(version("mujoco-core"), [hashlib.sha256(file.read_bytes()).hexdigest() for file in files])


def kept(key: str, make: Callable[[], bytes]) -> bytes:
    """Threads that want the same thing wait for one of them to make it. A file starts with the hash of the rest."""
    with _finding:
        turn = _making.setdefault(key, threading.Semaphore())
    path = cache_folder() / key[:2] / key
    with turn:
        with suppress(OSError):
            stored = path.read_bytes()
            if hashlib.sha256(stored[32:]).digest() == stored[:32]:
                with suppress(OSError):
                    os.utime(path, ns=(time.time_ns(), path.stat().st_mtime_ns))  # Many disks do not record reads.
                return stored[32:]
        data, part = make(), path.with_name(uuid.uuid4().hex)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            part.write_bytes(hashlib.sha256(data).digest() + data)
            part.replace(path)
        except OSError:
            with suppress(OSError):
                part.unlink()
        _limit.note(len(data))
        return data


class _SizeLimit:
    """Removes the renders that were used least recently: at a process's first write, and after each twentieth."""

    def __init__(self) -> None:
        self._written = math.inf
        self._pruning = threading.Lock()

    def note(self, size: int) -> None:
        most = _most_bytes()
        with self._pruning:
            self._written += size
            if self._written > most / 20:
                self._written = 0
                _prune(0.95 * most)


def _most_bytes() -> float:
    written = os.environ.get(SIZE_SETTING) or _USUAL_GIGABYTES
    with suppress(ValueError):
        if float(written) >= 0:
            return float(written) * 1e9
    raise InputError(f"{SIZE_SETTING} must be a number of gigabytes, such as {_USUAL_GIGABYTES}")


def _prune(most: float) -> None:
    found = []
    for path in cache_folder().glob("??/*"):
        with suppress(OSError):  # Another process may be pruning too.
            found.append(((status := path.stat()).st_atime, status.st_size, path))
    excess = sum(size for _, size, _ in found) - most
    for _, size, path in sorted(found):
        if excess <= 0:
            break
        with suppress(OSError):
            path.unlink()
        excess -= size


_limit = _SizeLimit()
