"""The process's one Chromium for live pages, spoken to over its DevTools pipe. It exits when the pipe closes.

One thread only sorts what arrives. Each page's own thread does all the rest, so pages never wait for each other.
"""

import atexit
import itertools
import json
import os
import signal
import subprocess
import threading
from collections.abc import Callable
from contextlib import suppress
from importlib.util import find_spec
from queue import Empty, SimpleQueue
from typing import IO, Any, cast

import orjson

from .chromium import OFFLINE, REPEATABLE, SETTING, BrowserError, executable, playwrights_own

Message = dict[str, Any]
PATIENCE = 60.0
"""Seconds of silence after which a page is given up."""
OLDEST = 135
"""The first Chromium that can draw the list of a `<select>` inside the page."""
_UNWANTED = (
    # Each of these gives a navigation a new process, frame or compositor, which costs more than the page itself.
    *("RenderDocument", "BackForwardCache", "ProactivelySwapBrowsingInstance", "SpareRendererForSitePerProcess"),
    *("OriginKeyedProcessesByDefault", "OriginAgentClusterDefaultEnable", "DefaultSiteInstanceGroups"),
    *("PaintHolding", "HttpsUpgrades", "Translate", "MediaRouter", "PartitionAllocMemoryReclaimer"),
    *("ThreadedBodyLoader", "ThreadedPreloadScanner"),
    # These make a gesture's effect depend on its timing.
    *("ResamplingScrollEvents", "TouchpadAndWheelScrollLatching", "OverscrollHistoryNavigation", "ElasticOverscroll"),
)
_FLAGS = (
    *("--headless", "--remote-debugging-pipe", "--no-sandbox", "--no-first-run", "--no-startup-window"),
    *("--disable-background-networking", "--disable-component-update", "--disable-breakpad", "--mute-audio"),
    *("--disable-dev-shm-usage", "--disable-site-isolation-trials", "--disable-software-rasterizer"),
    *("--disable-renderer-backgrounding", "--disable-background-timer-throttling", "--disable-hang-monitor"),
    *("--disable-backgrounding-occluded-windows", "--disable-ipc-flooding-protection", "--allow-pre-commit-input"),
    *("--disable-smooth-scrolling", "--disable-checker-imaging", "--block-new-web-contents", "--disable-pinch"),
    *("--force-color-profile=srgb", "--lang=en-US", "--in-process-gpu", "--num-raster-threads=1"),
    "--renderer-process-limit=1",  # For each context: without it, every change of site starts a process.
    *("--disable-back-forward-cache", "--js-flags=--jitless --single-threaded --lite-mode"),
    *("--default-tile-width=1280", "--default-tile-height=768"),  # A third less work to compose a frame.
    "--enable-features=NetworkServiceInProcess2",
    f"--disable-features={','.join(_UNWANTED)}",
    *OFFLINE,
    *REPEATABLE,
)
_ON_3_AND_4 = 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null'
_GONE: Message = {"method": "Inspector.targetCrashed", "params": {}}


class RefusedError(BrowserError):
    """Chromium answered a command with an error."""


def missing() -> list[str]:
    """What this machine lacks for live pages, with the command that installs it."""
    if _program():
        return []
    if chosen := os.environ.get(SETTING):
        return [f"{SETTING} is {chosen!r}, which is not a program: give Chromium's path, or unset it"]
    return ["there is no Chromium: apt install chromium-headless-shell fonts-dejavu-core"]


def _program() -> str | None:
    if (found := executable()) or os.environ.get(SETTING):
        return found
    return playwrights_own() if find_spec("playwright") else None


def _parsed(text: bytearray) -> Any:
    try:
        return orjson.loads(text)
    except ValueError:  # A page may hold half of a surrogate pair.
        return json.loads(text.decode(errors="replace"))


class Chromium:
    _shared: "Chromium | None" = None
    _starting = threading.Lock()

    @classmethod
    def shared(cls) -> "Chromium":
        """One that has died is replaced."""
        with cls._starting:
            if cls._shared is None or not cls._shared.is_alive:
                cls._shared = cls()
            return cls._shared

    def __init__(self) -> None:
        if (program := _program()) is None:
            raise BrowserError(missing()[0])
        self.process = subprocess.Popen(
            ["/bin/sh", "-c", _ON_3_AND_4, "sh", program, *_FLAGS],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"TZ": "UTC"},
            start_new_session=True,
        )
        self.is_alive = True
        self.sessions: dict[str, SimpleQueue[Message]] = {}
        self.spare_contexts: list[str] = []
        """In which nothing is stored, and no page is open."""
        self._asked: dict[int, SimpleQueue[Message]] = {}
        self._numbers = itertools.count(1)
        self._writing = threading.Lock()
        threading.Thread(target=self._sort, name="devtools", daemon=True).start()
        atexit.register(self.kill)
        product = Line(self).call("Browser.getVersion")["product"]
        if int(product.partition("/")[2].partition(".")[0]) < OLDEST:
            self.kill()
            raise BrowserError(f"{program} is {product}: install version {OLDEST} or later, or set {SETTING}")

    def send(self, message: Message, inbox: SimpleQueue[Message] | None) -> int:
        number, pipe = next(self._numbers), cast(IO[bytes], self.process.stdin)
        if inbox:
            self._asked[number] = inbox
        with self._writing, suppress(OSError, ValueError):  # The reader reports a broken pipe.
            pipe.write(json.dumps({"id": number, **message}).encode() + b"\0")
            pipe.flush()
        if inbox and not self.is_alive:
            inbox.put(_GONE)
        return number

    def kill(self) -> None:
        self.is_alive = False
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL) if hasattr(os, "killpg") else self.process.kill()
        self.process.wait()

    def _sort(self) -> None:
        pending = bytearray()
        with cast(IO[bytes], self.process.stdout) as pipe:
            while chunk := os.read(pipe.fileno(), 1 << 16):
                *ends, rest = chunk.split(b"\0")
                for end in ends:
                    message = _parsed(pending + end)
                    pending.clear()
                    if "id" in message:
                        inbox = self._asked.pop(message["id"], None)
                    else:
                        inbox = self.sessions.get(message.get("sessionId", ""))
                    if inbox:
                        inbox.put(message)
                pending += rest
        self.kill()
        for inbox in [*self.sessions.values(), *self._asked.values()]:
            inbox.put(_GONE)
        with self._writing, suppress(OSError):
            cast(IO[bytes], self.process.stdin).close()


class Line:
    """One thread's conversation: with the browser itself, or after `attach` with a page.

    Events are heard only while it waits, so nothing is served between actions.
    """

    def __init__(self, chromium: Chromium, hear: Callable[[str, Message], None] = lambda method, params: None) -> None:
        self._chromium, self._hear = chromium, hear
        self._inbox: SimpleQueue[Message] = SimpleQueue()
        self._address: Message = {}
        self._answers: dict[int, Message] = {}
        self.fault = ""

    def attach(self, target: str) -> None:
        session = self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]
        self._chromium.sessions[session] = self._inbox
        self._address = {"sessionId": session}

    def detach(self) -> None:
        self._chromium.sessions.pop(self._address.pop("sessionId", ""), None)

    def tell(self, method: str, /, **params: Any) -> None:
        """Without waiting for the answer."""
        self._chromium.send({"method": method, "params": params, **self._address}, None)

    def call(self, method: str, /, **params: Any) -> Message:
        return self.calls((method, params))[0]

    def calls(self, *commands: tuple[str, Message]) -> list[Message]:
        """All are sent before any is waited for."""
        numbers = [
            self._chromium.send({"method": method, "params": params, **self._address}, self._inbox)
            for method, params in commands
        ]
        self.wait(lambda: all(number in self._answers for number in numbers))
        answers = [self._answers.pop(number) for number in numbers]
        for (method, _), answer in zip(commands, answers, strict=True):
            if "error" in answer:
                raise RefusedError(f"Chromium refused {method}: {answer['error']['message']}")
        return [answer["result"] for answer in answers]

    def wait(self, is_done: Callable[[], bool]) -> None:
        while not self.fault and not is_done():
            try:
                message = self._inbox.get(timeout=PATIENCE)
            except Empty:
                self._give_up()
                break
            if "id" in message:
                self._answers[message["id"]] = message
            elif message["method"] == _GONE["method"]:
                self.fault = "Chromium crashed or was killed. The next episode starts afresh"
            else:
                self._hear(message["method"], message["params"])
        if self.fault:
            raise BrowserError(self.fault)

    def _give_up(self) -> None:
        """If only this page hangs, the others go on."""
        self.fault = f"Chromium did not answer for {PATIENCE:g} seconds. The next episode starts afresh"
        if not self._address:
            self._chromium.kill()
            return
        with suppress(BrowserError):
            Line(self._chromium).call("Browser.getVersion")
