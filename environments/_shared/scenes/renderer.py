"""Renders frames in child processes, because OpenGL belongs to one thread and a graphics driver may hang or crash."""

import atexit
import ctypes.util
import importlib.util
import json
import os
import queue
import subprocess
import sys
import tempfile
import threading
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from dualexam.core import Image, InvalidError
from dualexam.core.base import digest
from dualexam.core.errors import install_hint
from dualexam.media.images import Pixels

from .cache import get_or_create, source_digests
from .viewpoint import HEIGHT, WIDTH

_RENDER_TIMEOUT_S = 120.0
_MAX_CHILDREN = 8


@cache
def missing() -> list[str]:
    """Return what this machine lacks for rendering, each with the command that installs it."""
    lacking = [] if importlib.util.find_spec("mujoco") else [f"MuJoCo is missing. {install_hint('sim')}"]
    if sys.platform == "linux" and "MUJOCO_GL" not in os.environ and not ctypes.util.find_library("EGL"):
        lacking.append("EGL is missing. On Debian or Ubuntu, run: apt-get install libegl1 libopengl0 libgl1-mesa-dri")
    return lacking


@lru_cache(maxsize=400)
def render(request: str, *, use_disk_cache: bool = False) -> Image:
    """Return the PNG for a request. It is cached in memory, and also on disk if `use_disk_cache` is set."""
    if use_disk_cache:
        fields = json.loads(request)
        data = get_or_create(digest(source_digests(Path(fields.pop("scene"))), fields), lambda: ask(request))
    else:
        data = ask(request)
    return Image.of(data, "image/png", width=WIDTH, height=HEIGHT)


@lru_cache(maxsize=32)
def render_pixels(request: str) -> Pixels:
    """Return the read-only pixels of the PNG that `render` would give, without the time that compression takes."""
    drawn = ask(request_for(**json.loads(request), form="raw"))
    return np.frombuffer(drawn, np.uint8).reshape(HEIGHT, WIDTH, 3)


def ask(request: str) -> bytes:
    """Send a request to an idle child process and return its answer, without caching.

    The request's `form` chooses the answer: a PNG by default, `raw` RGB bytes, `depth` as floats, `segments` as JSON,
    or `labels` as a PNG. Raise `InvalidError` if the scene cannot be drawn, or if the child stops or hangs.
    """
    child = _idle_children().get()
    try:
        return child.ask(request)
    finally:
        _idle_children().put(child)


def request_for(**fields: object) -> str:
    """Encode a request as JSON. Equal requests give equal strings, so that they can be cache keys."""
    return json.dumps(fields, sort_keys=True)


class _Child:
    """One child process. It is started when it is first needed, and again after it fails."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        atexit.register(self._stop)

    def ask(self, request: str) -> bytes:
        """Send one request and wait for the answer. The process is killed if it takes too long."""
        process = self._process = self._process or self._start()
        assert process.stdin and process.stdout
        watchdog = threading.Timer(_RENDER_TIMEOUT_S, process.kill)
        watchdog.daemon = True
        watchdog.start()
        answer = None
        try:
            with suppress(OSError):
                process.stdin.write(request.encode() + b"\n")
                process.stdin.flush()
                header = process.stdout.read(5)
                data = process.stdout.read(length := int.from_bytes(header[1:]))
                answer = data if len(header) == 5 and len(data) == length else None
        finally:
            watchdog.cancel()
            if answer is None:
                self._stop()
        if answer is None:
            self._errors.seek(0)
            last_error = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise InvalidError(f"the renderer stopped or hung. {last_error}".strip())
        if header[:1] != b"+":
            raise InvalidError(f"the scene cannot be drawn: {answer.decode()}")
        return answer

    def _start(self) -> subprocess.Popen[bytes]:
        # Episodes already run in parallel, so more threads in a software renderer would only use more CPU.
        defaults = {"LP_NUM_THREADS": "0", "OPENBLAS_NUM_THREADS": "1"}
        defaults |= {"MUJOCO_GL": "egl"} if sys.platform == "linux" else {}
        return subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env=defaults | dict(os.environ),
            start_new_session=True,  # Ctrl-C must reach only the run, which may still need frames.
        )

    def _stop(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()


_pool: "queue.LifoQueue[_Child]" = queue.LifoQueue()
_pool_lock = threading.Lock()
_children: list[_Child] = []


def _idle_children() -> "queue.LifoQueue[_Child]":
    """Return the pool of idle children.

    The child that was used last is taken first, so a second process starts only when two frames are needed at once.
    """
    with _pool_lock:
        while len(_children) < min(os.cpu_count() or 1, _MAX_CHILDREN):
            _children.append(_Child())
            _pool.put(_children[-1])
    return _pool
