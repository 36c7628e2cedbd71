"""Renders, kept on disk by what they were made from. It may be deleted at any time, and may be read-only."""

import hashlib
import os
import threading
import uuid
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from importlib.metadata import version
from pathlib import Path
from weakref import WeakValueDictionary

from dualexam.core.words import digest

SETTING = "DUALEXAM_CACHE"
_making: WeakValueDictionary[str, threading.Semaphore] = WeakValueDictionary()
_finding = threading.Lock()


def folder() -> Path:
    usual = Path(os.environ.get("XDG_CACHE_HOME") or "~/.cache", "dualexam")
    return Path(os.environ.get(SETTING) or usual).expanduser() / "renders"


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
    path = folder() / key[:2] / key
    with turn:
        with suppress(OSError):
            stored = path.read_bytes()
            if hashlib.sha256(stored[32:]).digest() == stored[:32]:
                return stored[32:]
        data, part = make(), path.with_name(uuid.uuid4().hex)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            part.write_bytes(hashlib.sha256(data).digest() + data)
            part.replace(path)
        except OSError:
            with suppress(OSError):
                part.unlink()
        return data
