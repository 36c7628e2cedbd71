"""Finds Chromium, and runs one copy of it through Playwright for the static sites of the whole process.

Playwright is bound to the thread that starts it, so one thread does all of its work. No state is kept in the browser,
so one that crashes or hangs is simply replaced. The browser and Playwright's driver are controlled over pipes and exit
when those close, however this process ends.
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

from .static_site import PlaywrightPage, StaticSite

T = TypeVar("T")
PATH_VARIABLE = "DUALEXAM_CHROMIUM"
JOB_TIMEOUT_S = 60.0
"""The browser is killed when one job has taken this long."""
_PROGRAM_NAMES = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")
_MAX_PAGES = 4
"""The number of sites that stay loaded."""
OFFLINE_FLAGS = (
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-quic",
    "--force-webrtc-ip-handling-policy=disable_non_proxied_udp",
)
"""Flags that block the traffic that Playwright cannot intercept, such as web sockets."""
REPEATABLE_FLAGS = ("--disable-partial-raster", "--disable-lcd-text", "--font-render-hinting=none", "--disable-gpu")
"""Flags that make the same page give the same pixels each time."""


class BrowserError(OSError):
    """The browser crashed or hung."""


def missing() -> list[str]:
    """Return what this machine lacks for static sites, each with the command that installs it."""
    lacking = [] if find_spec("playwright") else [f"the browser needs Playwright. {install_hint('web')}"]
    if (chosen := os.environ.get(PATH_VARIABLE)) and not shutil.which(chosen):
        lacking.append(f"{PATH_VARIABLE} is {chosen!r}, which is not a program: give Chromium's path, or unset it")
    elif not executable() and (lacking or not playwright_chromium()):
        lacking.append("there is no Chromium: apt install chromium-headless-shell, or playwright install chromium")
    return lacking


def use(site: StaticSite, job: Callable[[PlaywrightPage], T]) -> T:
    """Run `job` on a page that has `site` loaded, and return its result. Any thread may call this.

    A job that fails is tried once more in a new browser. If it fails again, `BrowserError` is raised.
    """
    result: Future[T] = Future()
    with _starting:
        _queue().put((site, job, result))
    return result.result()


def executable() -> str | None:
    """Return the path of the Chromium to use, or None to leave the choice to Playwright."""
    chosen = os.environ.get(PATH_VARIABLE)
    return next(filter(None, map(shutil.which, [chosen] if chosen else _PROGRAM_NAMES)), None)


@cache
def playwright_chromium() -> str | None:
    """Return the path of the Chromium that Playwright installed, or None if there is none."""
    from playwright.sync_api import sync_playwright

    def ask() -> str | None:
        with sync_playwright() as playwright:
            path = playwright.chromium.executable_path
            return path if Path(path).exists() else None

    with ThreadPoolExecutor(1) as thread:  # The caller's thread may be running an event loop.
        return thread.submit(ask).result()


class _Browser:
    """A running Chromium and its open pages."""

    def __init__(self) -> None:
        from playwright.sync_api import sync_playwright

        with ExitStack() as stack:
            chromium = stack.enter_context(sync_playwright()).chromium
            self._browser = chromium.launch(
                executable_path=executable(), args=[*OFFLINE_FLAGS, *REPEATABLE_FLAGS], handle_sigint=False
            )
            processes = self._browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
            self._pid = next(each["id"] for each in processes if each["type"] == "browser")
            self._stack = stack.pop_all()
        self._pages: list[PlaywrightPage] = []
        """The open pages, with the most recently used one last."""

    def run(self, site: StaticSite, job: Callable[[PlaywrightPage], T]) -> T:
        """Run a job on a page with the site loaded. Kill the browser if the job times out."""
        watchdog = threading.Timer(JOB_TIMEOUT_S, self._kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            spare = self._pages[0] if len(self._pages) == _MAX_PAGES else None
            page = next((each for each in self._pages if each.site == site), spare) or PlaywrightPage(self._browser)
            self._pages = [*(each for each in self._pages if each is not page), page]
            page.load(site)
            return job(page)
        finally:
            watchdog.cancel()

    def close(self) -> None:
        """Stop the browser and Playwright."""
        with suppress(Exception):  # It may be gone already.
            self._stack.close()

    def _kill(self) -> None:
        with suppress(ProcessLookupError):
            os.kill(self._pid, getattr(signal, "SIGKILL", signal.SIGTERM))


_Jobs = SimpleQueue[tuple[StaticSite, Callable[[PlaywrightPage], Any], Future[Any]] | None]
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
                result.set_result(browser.run(site, job))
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
