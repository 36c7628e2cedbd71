"""One live page, in a browser context that no other is using. Python answers its requests, for its hosts only."""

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
from .devtools import Chromium, Line, Message, RefusedError
from .messages import Request, Response

_MOST_LOADS = 20
"""In a row, after one action."""


@cache
def _script(now: datetime) -> str:
    script, css = (files(__package__).joinpath(name).read_text("utf-8") for name in ("live.js", "live.css"))
    return f"{script}({json.dumps({'css': css, 'now': now.timestamp() * 1000})})"


class Page:
    def __init__(self, hosts: Collection[str], serve: Callable[[Request], Response], stores_nothing: bool) -> None:
        self.url = self.title = ""
        self.notices: list[str] = []
        """What a browser would have shown outside the page: dialogs, and addresses that it could not reach."""
        self._hosts, self._serve = hosts, serve
        self._is_expecting = self._is_loading = False
        self._frame = ""
        chromium = Chromium.shared()
        self.line = Line(chromium, self._hear)
        self._spares = chromium.spare_contexts if stores_nothing else None
        self._context = self._take_context()

    def start(self, url: str, size: tuple[int, int], touch: bool, now: datetime) -> None:
        line, screen = self.line, {"width": size[0], "height": size[1], "deviceScaleFactor": 1, "mobile": touch}
        line.tell("Browser.setDownloadBehavior", behavior="deny", browserContextId=self._context)
        self._frame = self._new_tab(self._context)
        line.attach(self._frame)
        line.calls(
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
        self.line.detach()
        if self._spares is None or self.line.fault or not self._frame:
            self.line.tell("Target.disposeBrowserContext", browserContextId=self._context)
        else:
            self.line.tell("Target.closeTarget", targetId=self._frame)
            self._spares.append(self._context)

    def reaches(self, url: str) -> bool:
        try:
            parts = urlsplit(url)
        except ValueError:
            return False
        return parts.scheme in ("http", "https") and parts.netloc.lower() in self._hosts

    def go_to(self, url: str) -> None:
        self._navigate("Page.navigate", url=url, transitionType="link")  # A typed address would get a new frame.

    def reload(self) -> None:
        self._navigate("Page.reload")

    def travel(self, by: int) -> bool:
        """Through the history, if it goes that far."""
        history = self.line.call("Page.getNavigationHistory")
        place, entries = history["currentIndex"] + by, history["entries"]
        if not (0 <= place < len(entries) and self.reaches(entries[place]["url"])):
            return False
        self._navigate("Page.navigateToHistoryEntry", entryId=entries[place]["id"])
        return True

    def evaluate(self, expression: str) -> Any:
        answer = self.line.call("Runtime.evaluate", expression=expression, awaitPromise=True, returnByValue=True)
        if thrown := answer.get("exceptionDetails"):
            raise RuntimeError(f"{expression}: {thrown.get('exception', {}).get('description', thrown['text'])}")
        return answer["result"].get("value")

    def settle(self, frames: int = 0) -> None:
        """Until no load, request or timer is left, and so many frames have been drawn, the last with no scrolling."""
        for _ in range(_MOST_LOADS):
            self.line.wait(lambda: not (self._is_expecting or self._is_loading))
            try:
                rest = self.evaluate(f"__live.settle({frames})")
            except RefusedError:  # The document was replaced meanwhile.
                continue
            if not (self._is_expecting or self._is_loading):
                self.url, self.title = rest["url"], rest["title"]
                if rest["travel"]:
                    self.travel(rest["travel"])
                return
        raise BrowserError(f"{self.url} never came to rest")

    def screenshot(self) -> bytes:
        taken = self.line.call("Page.captureScreenshot", optimizeForSpeed=True)
        return pybase64.b64decode(taken["data"], validate=True)

    def _take_context(self) -> str:
        if self._spares is not None:
            with suppress(IndexError):
                return self._spares.pop()
        context: str = self.line.call("Target.createBrowserContext")["browserContextId"]
        if self._spares is not None:
            self._new_tab(context)  # It keeps the context's process, which costs a third of a reset to start.
        return context

    def _new_tab(self, context: str) -> str:
        """Nobody sees its window, so that has one pixel to draw. A screenshot is of the emulated screen."""
        tab = self.line.call("Target.createTarget", url="about:blank", browserContextId=context, width=1, height=1)
        return str(tab["targetId"])

    def _navigate(self, method: str, **params: Any) -> None:
        self._is_expecting = True
        try:
            self.line.call(method, **params)
        except RefusedError:
            self._is_expecting = False
            raise
        self.settle()

    def _hear(self, method: str, event: Message) -> None:
        is_ours = event.get("frameId") == self._frame
        match method:
            case "Fetch.requestPaused":
                self._answer(event, is_ours and event["resourceType"] == "Document")
            case "Page.javascriptDialogOpening":
                self.notices.append(f"The page said {json.dumps(event['message'])}, and OK was pressed.")
                self.line.tell("Page.handleJavaScriptDialog", accept=True, promptText=event.get("defaultPrompt", ""))
            case "Page.frameRequestedNavigation" if is_ours and event["disposition"] == "currentTab":
                self._is_expecting = event["url"].startswith(("http:", "https:"))
            case "Page.frameStartedLoading" if is_ours:
                self._is_expecting, self._is_loading = False, True
            case "Page.frameStartedNavigating" if is_ours and self._is_loading:
                self._is_expecting = False
            case "Page.navigatedWithinDocument" if is_ours and not self._is_loading:
                self._is_expecting = False
            case "Page.frameStoppedLoading" if is_ours:
                self._is_loading = False

    def _answer(self, event: Message, is_page: bool) -> None:
        asked = event["request"]
        if not self.reaches(asked["url"]):
            self.notices += [f"{asked['url'][:200]} cannot be reached."] * is_page
            self.line.tell("Fetch.failRequest", requestId=event["requestId"], errorReason="Aborted")
            return
        sent = b"".join(pybase64.b64decode(each.get("bytes", "")) for each in asked.get("postDataEntries", ()))
        response = self._serve(Request(asked["url"], asked["method"], sent, is_page))
        body = response.body.encode() if isinstance(response.body, str) else response.body
        headers = {"Content-Type": response.kind, **response.headers}
        self.line.tell(
            "Fetch.fulfillRequest",
            requestId=event["requestId"],
            responseCode=response.status,
            responseHeaders=[{"name": name, "value": value} for name, value in headers.items()],
            body=pybase64.b64encode(body).decode(),
        )
