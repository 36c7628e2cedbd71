"""The process's one Chromium. Playwright is bound to the thread that starts it, so one thread does all its work.

No state lives in the browser, so one that crashes or hangs is replaced. It is driven over pipes, and it and
Playwright's driver exit when those close, however this process ends.
"""

import atexit
import os
import shutil
import signal
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import ExitStack, suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from queue import SimpleQueue
from typing import Any, TypeVar

from dualexam.core.errors import install_hint

from .site import Site
from .window import Window

T = TypeVar("T")
SETTING = "DUALEXAM_CHROMIUM"
PATIENCE = 60.0
"""Seconds after which a browser that has not finished one job is killed."""
_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_WINDOWS = 4
"""Sites that stay loaded."""
OFFLINE = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
"""For what Playwright cannot route, such as web sockets."""
REPEATABLE = ("--disable-partial-raster", "--disable-lcd-text", "--font-render-hinting=none", "--disable-gpu")


class BrowserError(OSError):
    """The browser crashed or hung."""


def missing() -> list[str]:
    """What this machine lacks, each with the command that installs it."""
    lacking = [] if find_spec("playwright") else [f"the browser needs Playwright. {install_hint('web')}"]
    if (chosen := os.environ.get(SETTING)) and not shutil.which(chosen):
        lacking.append(f"{SETTING} is {chosen!r}, which is not a program: give Chromium's path, or unset it")
    elif not executable() and (lacking or not playwrights_own()):
        lacking.append("there is no Chromium: apt install chromium-headless-shell, or playwright install chromium")
    return lacking


def use(site: Site, job: Callable[[Window], T]) -> T:
    """From any thread: does the job on a page that has the site loaded."""
    result: Future[T] = Future()
    with _starting:
        _queue().put((site, job, result))
    return result.result()


def executable() -> str | None:
    """None leaves the choice to Playwright."""
    chosen = os.environ.get(SETTING)
    return next(filter(None, map(shutil.which, [chosen] if chosen else _NAMES)), None)


@cache
def playwrights_own() -> str | None:
    from playwright.sync_api import sync_playwright

    def ask() -> str | None:
        with sync_playwright() as playwright:
            path = playwright.chromium.executable_path
            return path if Path(path).exists() else None

    with ThreadPoolExecutor(1) as thread:  # The caller's may be running an event loop.
        return thread.submit(ask).result()


class _Browser:
    def __init__(self) -> None:
        from playwright.sync_api import sync_playwright

        with ExitStack() as stack:
            chromium = stack.enter_context(sync_playwright()).chromium
            self._browser = chromium.launch(
                executable_path=executable(), args=[*OFFLINE, *REPEATABLE], handle_sigint=False
            )
            processes = self._browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
            self._pid = next(each["id"] for each in processes if each["type"] == "browser")
            self._stack = stack.pop_all()
        self._windows: list[Window] = []
        """The one that was used last comes last."""

    def do(self, site: Site, job: Callable[[Window], T]) -> T:
        watch = threading.Timer(PATIENCE, self._kill)
        watch.daemon = True
        watch.start()
        try:
            spare = self._windows[0] if len(self._windows) == _WINDOWS else None
            window = next((each for each in self._windows if each.site == site), spare) or Window(self._browser)
            self._windows = [*(each for each in self._windows if each is not window), window]
            window.load(site)
            return job(window)
        finally:
            watch.cancel()

    def close(self) -> None:
        with suppress(Exception):  # It may be gone already.
            self._stack.close()

    def _kill(self) -> None:
        with suppress(ProcessLookupError):
            os.kill(self._pid, getattr(signal, "SIGKILL", signal.SIGTERM))


_Jobs = SimpleQueue[tuple[Site, Callable[[Window], Any], Future[Any]] | None]
_starting = threading.Lock()


@cache
def _queue() -> _Jobs:
    jobs: _Jobs = SimpleQueue()
    thread = threading.Thread(target=_work, args=(jobs,), name="chromium", daemon=True)
    thread.start()
    atexit.register(thread.join, 5)
    atexit.register(jobs.put, None)
    return jobs


def _work(jobs: _Jobs) -> None:
    browser = None
    for site, job, result in iter(jobs.get, None):
        for is_last_try in (False, True):
            try:
                browser = browser or _Browser()
                result.set_result(browser.do(site, job))
                break
            except Exception as error:
                if browser:
                    browser.close()
                browser = None
                if is_last_try:
                    reason = "; ".join(missing()) or str(error).partition("\n")[0]
                    result.set_exception(BrowserError(f"Chromium failed: {reason}"))
    if browser:
        browser.close()
