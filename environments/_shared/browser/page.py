"""One live page, in a browser context that no other page is using.

Python answers its requests, and only those for the hosts that it was given.
"""

import json
from collections.abc import Callable, Collection
from contextlib import suppress
from datetime import datetime
from functools import cache
from importlib.resources import files
from typing import Any
from urllib.parse import urlsplit

import pybase64

from .chromium import BrowserError
from .devtools import Chromium, CommandError, DevToolsConnection, DevToolsMessage
from .messages import HttpRequest, HttpResponse

_MAX_LOADS = 20
"""The most page loads in a row that one action may cause."""


@cache
def _script(now: datetime) -> str:
    script, css = (files(__package__).joinpath(name).read_text("utf-8") for name in ("live.js", "live.css"))
    return f"{script}({json.dumps({'css': css, 'now': now.timestamp() * 1000})})"


class LivePage:
    """A browser tab that is controlled through DevTools."""

    def __init__(
        self, hosts: Collection[str], serve: Callable[[HttpRequest], HttpResponse], stores_nothing: bool
    ) -> None:
        self.url = self.title = ""
        self.notices: list[str] = []
        """What a browser would have shown outside the page: dialogs, and addresses that it could not reach."""
        self._hosts, self._serve = hosts, serve
        self._expects_load = self._is_loading = False
        self._frame = ""
        chromium = Chromium.shared()
        self.connection = DevToolsConnection(chromium, self._on_event)
        self._spare_contexts = chromium.spare_contexts if stores_nothing else None
        self._context = self._take_context()

    def start(self, url: str, size: tuple[int, int], touch: bool, now: datetime) -> None:
        """Open the tab at `url`, with an emulated screen of the given size and a clock that always shows `now`."""
        connection, screen = (
            self.connection,
            {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": touch},
        )
        connection.send_nowait("Browser.setDownloadBehavior", behavior="deny", browserContextId=self._context)
        self._frame = self._new_tab(self._context)
        connection.attach(self._frame)
        connection.calls(
            ("Page.enable", {}),
            ("Fetch.enable", {}),
            ("Page.addScriptToEvaluateOnNewDocument", {"source": _script(now)}),
            ("Page.setInterceptFileChooserDialog", {"enabled": True}),
            ("Emulation.setFocusEmulationEnabled", {"enabled": True}),
            ("Emulation.setDeviceMetricsOverride", screen),
            ("Emulation.setTouchEmulationEnabled", {"enabled": touch}),
        )
        self.go_to(url)

    def close(self) -> None:
        """Close the tab. Keep its browser context for reuse if the page stores nothing and has not failed."""
        self.connection.detach()
        if self._spare_contexts is None or self.connection.fault or not self._frame:
            self.connection.send_nowait("Target.disposeBrowserContext", browserContextId=self._context)
        else:
            self.connection.send_nowait("Target.closeTarget", targetId=self._frame)
            self._spare_contexts.append(self._context)

    def reaches(self, url: str) -> bool:
        """Return whether `url` is an HTTP or HTTPS address on one of the page's hosts."""
        try:
            parts = urlsplit(url)
        except ValueError:
            return False
        return parts.scheme in ("http", "https") and parts.netloc.lower() in self._hosts

    def go_to(self, url: str) -> None:
        """Load `url`, and wait until the page is idle."""
        self._navigate("Page.navigate", url=url, transitionType="link")  # "typed" would make Chromium use a new frame.

    def reload(self) -> None:
        """Reload the page, and wait until it is idle."""
        self._navigate("Page.reload")

    def go_in_history(self, by: int) -> bool:
        """Move `by` entries through the history. Return False, and do nothing, if the history does not go that far."""
        history = self.connection.call("Page.getNavigationHistory")
        place, entries = history["currentIndex"] + by, history["entries"]
        if not (0 <= place < len(entries) and self.reaches(entries[place]["url"])):
            return False
        self._navigate("Page.navigateToHistoryEntry", entryId=entries[place]["id"])
        return True

    def evaluate(self, expression: str) -> Any:
        """Return the value of a JavaScript expression, awaiting it if needed. Raise `RuntimeError` if it throws."""
        answer = self.connection.call("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        if thrown := answer.get("exceptionDetails"):
            raise RuntimeError(f"{expression}: {thrown.get('exception', {}).get('description', thrown['text'])}")
        return answer["result"].get("value")

    def settle(self, frames: int = 0) -> None:
        """Wait until no load, request or timer is left.

        Also wait until `frames` frames have been drawn, the last one without scrolling. Raise `BrowserError` if the
        page keeps loading new documents.
        """
        for _ in range(_MAX_LOADS):
            self.connection.wait(lambda: not (self._expects_load or self._is_loading))
            try:
                status = self.evaluate(f"__live.settle({frames})")
            except CommandError:  # The document was replaced meanwhile.
                continue
            if not (self._expects_load or self._is_loading):
                self.url, self.title = status["url"], status["title"]
                if status["travel"]:
                    self.go_in_history(status["travel"])
                return
        raise BrowserError(f"{self.url} never came to rest")

    def screenshot(self) -> bytes:
        """Return a PNG of the emulated screen."""
        taken = self.connection.call("Page.captureScreenshot", optimizeForSpeed=True)
        return pybase64.b64decode(taken["data"], validate=True)

    def _take_context(self) -> str:
        if self._spare_contexts is not None:
            with suppress(IndexError):
                return self._spare_contexts.pop()
        context: str = self.connection.call("Target.createBrowserContext")["browserContextId"]
        if self._spare_contexts is not None:
            self._new_tab(context)  # This tab keeps the process alive, which costs a third of a reset to start.
        return context

    def _new_tab(self, context: str) -> str:
        """Open a blank tab and return its id.

        Nobody sees its window, so that is one pixel in size, which is cheap to draw. Screenshots are taken of the
        emulated screen.
        """
        tab = self.connection.call(
            "Target.createTarget", url="about:blank", browserContextId=context, width=1, height=1
        )
        return str(tab["targetId"])

    def _navigate(self, method: str, **params: Any) -> None:
        self._expects_load = True
        try:
            self.connection.call(method, **params)
        except CommandError:
            self._expects_load = False
            raise
        self.settle()

    def _on_event(self, method: str, event: DevToolsMessage) -> None:
        is_ours = event.get("frameId") == self._frame
        match method:
            case "Fetch.requestPaused":
                self._answer_request(event, is_ours and event["resourceType"] == "Document")
            case "Page.javascriptDialogOpening":
                self.notices.append(f"The page said {json.dumps(event['message'])}, and OK was pressed.")
                self.connection.send_nowait(
                    "Page.handleJavaScriptDialog", accept=True, promptText=event.get("defaultPrompt", "")
                )
            case "Page.frameRequestedNavigation" if is_ours and event["disposition"] == "currentTab":
                self._expects_load = event["url"].startswith(("http:", "https:"))
            case "Page.frameStartedLoading" if is_ours:
                self._expects_load, self._is_loading = False, True
            case "Page.frameStartedNavigating" if is_ours and self._is_loading:
                self._expects_load = False
            case "Page.navigatedWithinDocument" if is_ours and not self._is_loading:
                self._expects_load = False
            case "Page.frameStoppedLoading" if is_ours:
                self._is_loading = False

    def _answer_request(self, event: DevToolsMessage, is_page: bool) -> None:
        request = event["request"]
        if not self.reaches(request["url"]):
            if is_page:
                self.notices.append(f"{request['url'][:200]} cannot be reached.")
            self.connection.send_nowait("Fetch.failRequest", requestId=event["requestId"], errorReason="Aborted")
            return
        sent = b"".join(pybase64.b64decode(each.get("bytes", "")) for each in request.get("postDataEntries", ()))
        response = self._serve(HttpRequest(request["url"], request["method"], sent, is_page))
        body = response.body.encode() if isinstance(response.body, str) else response.body
        headers = {"Content-Type": response.content_type, **response.headers}
        self.connection.send_nowait(
            "Fetch.fulfillRequest",
            requestId=event["requestId"],
            responseCode=response.status,
            responseHeaders=[{"name": name, "value": value} for name, value in headers.items()],
            body=pybase64.b64encode(body).decode(),
        )
