"""A disk cache of renders, keyed by what they were made from. Its folder may be read-only, or deleted at any time."""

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
from dualexam.core.base import digest
from dualexam.core.plugins import cache_folder

SIZE_SETTING = "DUALEXAM_CACHE_GB"
"""The environment variable that limits the size of the cache, in gigabytes."""
_DEFAULT_GIGABYTES = 10
_key_locks: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
_key_locks_guard = threading.Lock()


def source_digests(scene: Path) -> tuple[str, str, str]:
    """Return what the renders of a scene depend on besides the request: source files, MuJoCo and the scene's name."""
    return _source_digest(Path(__file__).parent), _source_digest(scene.parent), scene.name


@cache
def _source_digest(folder: Path) -> str:
    files = sorted(file for file in folder.iterdir() if file.suffix in (".py", ".xml"))
    return digest(version("mujoco-core"), [hashlib.sha256(file.read_bytes()).hexdigest() for file in files])


def get_or_create(key: str, make: Callable[[], bytes]) -> bytes:
    """Return the bytes stored under `key`. If there are none, call `make` and store its result.

    Threads that ask for the same key wait while one of them makes it. Each file starts with the SHA-256 hash of the
    rest, so that a damaged file is noticed and made again.
    """
    with _key_locks_guard:
        key_lock = _key_locks.setdefault(key, threading.Semaphore())
    path = cache_folder() / key[:2] / key
    with key_lock:
        with suppress(OSError):
            stored = path.read_bytes()
            if hashlib.sha256(stored[32:]).digest() == stored[:32]:
                with suppress(OSError):
                    os.utime(path, ns=(time.time_ns(), path.stat().st_mtime_ns))  # Many disks do not record reads.
                return stored[32:]
        max_bytes = _max_bytes()
        data, temporary = make(), path.with_name(uuid.uuid4().hex)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            temporary.write_bytes(hashlib.sha256(data).digest() + data)
            temporary.replace(path)
        except OSError:
            with suppress(OSError):
                temporary.unlink()
        _limit.record_write(len(data), max_bytes)
        return data


class _SizeLimit:
    """Keeps the cache within its size limit by removing the least recently used renders.

    It prunes at the first write of a process, and again whenever a twentieth of the limit has been written.
    """

    def __init__(self) -> None:
        self._written = math.inf
        self._pruning = threading.Lock()

    def record_write(self, size: int, max_bytes: float) -> None:
        """Count a write of `size` bytes, and prune the cache if that is due."""
        with self._pruning:
            self._written += size
            if self._written > max_bytes / 20:
                self._written = 0
                _prune(0.95 * max_bytes)


def _max_bytes() -> float:
    written = os.environ.get(SIZE_SETTING) or _DEFAULT_GIGABYTES
    with suppress(ValueError):
        if float(written) >= 0:
            return float(written) * 1e9
    raise InputError(f"{SIZE_SETTING} must be a number of gigabytes, such as {_DEFAULT_GIGABYTES}")


def _prune(max_bytes: float) -> None:
    """Remove the least recently used files until the cache holds at most `max_bytes`."""
    found = []
    for path in cache_folder().glob("??/*"):
        with suppress(OSError):  # Another process may be pruning too.
            found.append(((status := path.stat()).st_atime, status.st_size, path))
    excess = sum(size for _, size, _ in found) - max_bytes
    for _, size, path in sorted(found):
        if excess <= 0:
            break
        with suppress(OSError):
            path.unlink()
        excess -= size


_limit = _SizeLimit()
