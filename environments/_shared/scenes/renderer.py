"""Has frames drawn by child processes: OpenGL belongs to one thread, and a driver may hang or crash."""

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

from dualexam.core import Image, InvalidError
from dualexam.core.errors import install_hint
from dualexam.core.words import digest

from .cache import kept, makers_of
from .viewpoint import HEIGHT, WIDTH

_PATIENCE = 120.0
_MOST_CHILDREN = 8


@cache
def missing() -> list[str]:
    if not importlib.util.find_spec("mujoco"):
        return [f"MuJoCo is missing. {install_hint('sim')}"]
    if sys.platform == "linux" and "MUJOCO_GL" not in os.environ and not ctypes.util.find_library("EGL"):
        return ["EGL is missing. On Debian or Ubuntu, run: apt-get install libegl1 libopengl0 libgl1-mesa-dri"]
    return []


@lru_cache(maxsize=400)
def render(request: str, *, keep: bool = False) -> Image:
    """The same request is drawn once in this process; or with `keep`, once on this machine."""
    if keep:
        fields = json.loads(request)
        data = kept(digest(makers_of(Path(fields.pop("scene"))), fields), lambda: ask(request))
    else:
        data = ask(request)
    return Image.of(data, "image/png", width=WIDTH, height=HEIGHT)


def ask(request: str) -> bytes:
    """In the request's `form`: by default a PNG; or `raw` RGB, `segments` as JSON, or `labels` as a PNG."""
    child = _idle().get()
    try:
        return child.ask(request)
    finally:
        _idle().put(child)


def request_for(**fields: object) -> str:
    return json.dumps(fields, sort_keys=True)


class _Child:
    """It is started when it is first needed, and again after it fails."""

    def __init__(self) -> None:
        self._process: subprocess.Popen[bytes] | None = None
        self._errors = tempfile.TemporaryFile()  # noqa: SIM115
        atexit.register(self._stop)

    def ask(self, request: str) -> bytes:
        process = self._process = self._process or self._start()
        assert process.stdin and process.stdout
        watchdog = threading.Timer(_PATIENCE, process.kill)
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
            said = self._errors.read().decode(errors="replace").strip().rpartition("\n")[2]
            raise InvalidError(f"the renderer stopped or hung. {said}".strip())
        if header[:1] != b"+":
            raise InvalidError(f"the scene cannot be drawn: {answer.decode()}")
        return answer

    def _start(self) -> subprocess.Popen[bytes]:
        # Episodes already run side by side, and a software renderer's own threads only add to the CPU that it takes.
        defaults = {"LP_NUM_THREADS": "0", "OPENBLAS_NUM_THREADS": "1"}
        defaults |= {"MUJOCO_GL": "egl"} if sys.platform == "linux" else {}
        return subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.child"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=self._errors,
            env=defaults | dict(os.environ),
            start_new_session=True,  # Ctrl-C is for the run, which may still need frames.
        )

    def _stop(self) -> None:
        if process := self._process:
            self._process = None
            with suppress(OSError), process:
                process.kill()


_pool: "queue.LifoQueue[_Child]" = queue.LifoQueue()
_filling = threading.Lock()
_children: list[_Child] = []


def _idle() -> "queue.LifoQueue[_Child]":
    """The one that drew last is taken first, so a second starts only when two frames are wanted at once."""
    with _filling:
        while len(_children) < min(os.cpu_count() or 1, _MOST_CHILDREN):
            _children.append(_Child())
            _pool.put(_children[-1])
    return _pool
