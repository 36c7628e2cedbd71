"""A small DevTools client for live pages. It drives one Chromium for the whole process, over a pipe.

It is written by hand, instead of using Playwright, to keep web episodes cheap. With it, a step with a screenshot and a
tree takes about a quarter of the CPU time of the same step in BrowserGym, which uses Playwright, and over nine tenths
of that time is Chromium's own (see docs/explanation/figures.md). Playwright is also bound to the thread that starts
it, while here each episode drives its page from its own thread.

One reader thread only routes the incoming messages. Each page's own thread does everything else, so pages never wait
for each other. Chromium exits when the pipe closes.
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

from pydantic_core import from_json

from .chromium import OFFLINE_FLAGS, PATH_VARIABLE, REPEATABLE_FLAGS, BrowserError, executable, playwright_chromium

DevToolsMessage = dict[str, Any]
REPLY_TIMEOUT_S = 60.0
"""A page is abandoned when Chromium has sent it nothing for this long."""
MIN_VERSION = 135
"""The first version of Chromium that can draw the list of a `<select>` inside the page."""
_DISABLED_FEATURES = (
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
    "--renderer-process-limit=1",  # This is per context. Without it, every change of site starts a process.
    *("--disable-back-forward-cache", "--js-flags=--jitless --single-threaded --lite-mode"),
    *("--default-tile-width=1280", "--default-tile-height=768"),  # This saves a third of the work on a frame.
    "--enable-features=NetworkServiceInProcess2",
    f"--disable-features={','.join(_DISABLED_FEATURES)}",
    *OFFLINE_FLAGS,
    *REPEATABLE_FLAGS,
)
_PIPES_ON_FDS_3_AND_4 = 'exec "$@" 3<&0 4>&1 </dev/null >/dev/null'
_CRASHED: DevToolsMessage = {"method": "Inspector.targetCrashed", "params": {}}


class CommandError(BrowserError):
    """Chromium answered a command with an error."""


def missing() -> list[str]:
    """Return what this machine lacks for live pages, with the command that installs it."""
    if _find_program():
        return []
    if chosen := os.environ.get(PATH_VARIABLE):
        return [f"{PATH_VARIABLE} is {chosen!r}, which is not a program: give Chromium's path, or unset it"]
    return ["there is no Chromium: apt install chromium-headless-shell fonts-dejavu-core"]


def _find_program() -> str | None:
    if (found := executable()) or os.environ.get(PATH_VARIABLE):
        return found
    return playwright_chromium() if find_spec("playwright") else None


def _parse(text: bytearray) -> Any:
    try:
        return from_json(text)
    except ValueError:  # A page may hold half of a surrogate pair.
        return json.loads(text.decode(errors="replace"))


class Chromium:
    """A Chromium process, and the thread that routes its messages."""

    _shared: "Chromium | None" = None
    _starting = threading.Lock()

    @classmethod
    def shared(cls) -> "Chromium":
        """Return the process's Chromium. Start a new one if there is none, or if it has died."""
        with cls._starting:
            if cls._shared is None or not cls._shared.is_alive:
                cls._shared = cls()
            return cls._shared

    def __init__(self) -> None:
        if (program := _find_program()) is None:
            raise BrowserError(missing()[0])
        self.process = subprocess.Popen(
            ["/bin/sh", "-c", _PIPES_ON_FDS_3_AND_4, "sh", program, *_FLAGS],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            env=os.environ | {"TZ": "UTC"},
            start_new_session=True,
        )
        self.is_alive = True
        self.sessions: dict[str, SimpleQueue[DevToolsMessage]] = {}
        self.spare_contexts: list[str] = []
        """Browser contexts that can be reused: they store nothing and have no open page."""
        self._pending: dict[int, SimpleQueue[DevToolsMessage]] = {}
        self._ids = itertools.count(1)
        self._writing = threading.Lock()
        threading.Thread(target=self._route_messages, name="devtools", daemon=True).start()
        atexit.register(self.kill)
        product = DevToolsConnection(self).call("Browser.getVersion")["product"]
        if int(product.partition("/")[2].partition(".")[0]) < MIN_VERSION:
            self.kill()
            raise BrowserError(
                f"{program} is {product}: install version {MIN_VERSION} or later, or set {PATH_VARIABLE}"
            )

    def send(self, message: DevToolsMessage, inbox: SimpleQueue[DevToolsMessage] | None) -> int:
        """Send a command and return its id. The reply is put in `inbox`, if one is given."""
        number, pipe = next(self._ids), cast(IO[bytes], self.process.stdin)
        if inbox:
            self._pending[number] = inbox
        with self._writing, suppress(OSError, ValueError):  # The reader reports a broken pipe.
            pipe.write(json.dumps({"id": number, **message}).encode() + b"\0")
            pipe.flush()
        if inbox and not self.is_alive:
            inbox.put(_CRASHED)
        return number

    def kill(self) -> None:
        """Kill Chromium and its child processes, and wait until it has exited."""
        self.is_alive = False
        if self.process.returncode is None:
            with suppress(ProcessLookupError):
                os.killpg(self.process.pid, signal.SIGKILL) if hasattr(os, "killpg") else self.process.kill()
        self.process.wait()

    def _route_messages(self) -> None:
        pending = bytearray()
        with cast(IO[bytes], self.process.stdout) as pipe:
            while chunk := os.read(pipe.fileno(), 1 << 16):
                *ends, rest = chunk.split(b"\0")
                for end in ends:
                    message = _parse(pending + end)
                    pending.clear()
                    if "id" in message:
                        inbox = self._pending.pop(message["id"], None)
                    else:
                        inbox = self.sessions.get(message.get("sessionId", ""))
                    if inbox:
                        inbox.put(message)
                pending += rest
        self.kill()
        for inbox in [*self.sessions.values(), *self._pending.values()]:
            inbox.put(_CRASHED)
        with self._writing, suppress(OSError):
            cast(IO[bytes], self.process.stdin).close()


class DevToolsConnection:
    """One thread's connection to the browser itself or, after `attach`, to one page.

    Events are handled only while the thread waits, so no request is served between actions.
    """

    def __init__(
        self, chromium: Chromium, on_event: Callable[[str, DevToolsMessage], None] = lambda method, params: None
    ) -> None:
        self._chromium, self._on_event = chromium, on_event
        self._inbox: SimpleQueue[DevToolsMessage] = SimpleQueue()
        self._address: DevToolsMessage = {}
        self._replies: dict[int, DevToolsMessage] = {}
        self.fault = ""
        """Why the connection failed, or "" while it works."""

    def attach(self, target: str) -> None:
        """Direct the following commands to a page, and start to receive its events."""
        session = self.call("Target.attachToTarget", targetId=target, flatten=True)["sessionId"]
        self._chromium.sessions[session] = self._inbox
        self._address = {"sessionId": session}

    def detach(self) -> None:
        """Stop receiving the page's events, and direct commands to the browser again."""
        self._chromium.sessions.pop(self._address.pop("sessionId", ""), None)

    def send_nowait(self, method: str, /, **params: Any) -> None:
        """Send a command without waiting for its reply."""
        self._chromium.send({"method": method, "params": params, **self._address}, None)

    def call(self, method: str, /, **params: Any) -> DevToolsMessage:
        """Send a command and return its result. Raise `CommandError` if Chromium answers with an error."""
        return self.calls((method, params))[0]

    def calls(self, *commands: tuple[str, DevToolsMessage]) -> list[DevToolsMessage]:
        """Send several commands before waiting for any of them, and return their results in order."""
        numbers = [
            self._chromium.send({"method": method, "params": params, **self._address}, self._inbox)
            for method, params in commands
        ]
        self.wait(lambda: all(number in self._replies for number in numbers))
        answers = [self._replies.pop(number) for number in numbers]
        for (method, _), answer in zip(commands, answers, strict=True):
            if "error" in answer:
                raise CommandError(f"Chromium refused {method}: {answer['error']['message']}")
        return [answer["result"] for answer in answers]

    def wait(self, is_done: Callable[[], bool]) -> None:
        """Handle replies and events until `is_done()` is true. Raise `BrowserError` if Chromium crashes or hangs."""
        while not self.fault and not is_done():
            try:
                message = self._inbox.get(timeout=REPLY_TIMEOUT_S)
            except Empty:
                self._time_out()
                break
            if "id" in message:
                self._replies[message["id"]] = message
            elif message["method"] == _CRASHED["method"]:
                self.fault = "Chromium crashed or was killed. The next episode starts afresh"
            else:
                self._on_event(message["method"], message["params"])
        if self.fault:
            raise BrowserError(self.fault)

    def _time_out(self) -> None:
        """Mark this connection as failed.

        Kill Chromium only if it does not answer either, so that other pages go on.
        """
        self.fault = f"Chromium did not answer for {REPLY_TIMEOUT_S:g} seconds. The next episode starts afresh"
        if not self._address:
            self._chromium.kill()
            return
        with suppress(BrowserError):
            DevToolsConnection(self._chromium).call("Browser.getVersion")
