"""Static sites, the input events that can be sent to them, and the Playwright page that shows them."""

import base64
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from mimetypes import guess_type
from typing import TYPE_CHECKING

from pydantic import JsonValue

from dualexam.core.base import JsonObject


@dataclass(frozen=True)
class StaticSite:
    """Every file that a page can fetch. Sites with the same content are equal, and share their cached results.

    The page at `home` keeps everything that can change, including its focus and scroll position, in one JSON value. It
    defines two functions, and both may be async. `site.read()` returns that value. `site.show(state, look)` puts the
    page in that state, whatever it showed before. `look` is null, or says what the environment wants drawn differently.
    """

    home: str
    files: tuple[tuple[str, bytes], ...]
    """Pairs of a URL and its content. The content type follows from the name, and a URL that ends in `/` is HTML."""
    size: tuple[int, int] = (1280, 720)

    @classmethod
    def of(cls, home: str, files: Mapping[str, bytes]) -> "StaticSite":
        """Build a site from files whose names are relative to `home`, which must end in `/`."""
        return cls(home, tuple((home + name, data) for name, data in sorted(files.items())))

    def file(self, url: str) -> bytes | None:
        """Return the content at a URL, ignoring its query string, or None if the site has no such file."""
        return dict(self.files).get(url.partition("?")[0])


@dataclass(frozen=True)
class MouseClick:
    """A click of the left mouse button, at a position in pixels of the frame."""

    x: int
    y: int


@dataclass(frozen=True)
class KeyPress:
    """A press of one key."""

    key: str
    """A character, or a name such as `Enter`, as in a browser's key events."""


InputEvent = MouseClick | KeyPress


def key_presses(text: str) -> tuple[KeyPress, ...]:
    """Return the key presses that type a text."""
    return tuple(map(KeyPress, text))


def as_controls(inputs: Sequence[InputEvent]) -> JsonObject:
    """Return input events as a generator's controls. They may hold at most one click, followed by key presses."""
    controls: JsonObject = {}
    if click := next((each for each in inputs if isinstance(each, MouseClick)), None):
        controls["pointer"] = {"x": click.x, "y": click.y, "button": "left"}
    if keys := [each.key for each in inputs if isinstance(each, KeyPress)]:
        controls["keys"] = [*keys]
    return controls


if TYPE_CHECKING:
    from playwright.sync_api import Browser, Route

_FONTS = "Promise.all([...document.fonts].map(font => font.load())).then(() => {})"


class PlaywrightPage:
    """One Playwright page. It is served a static site without a socket, and can fetch nothing else."""

    def __init__(self, browser: "Browser") -> None:
        context = browser.new_context(
            offline=True, service_workers="block", accept_downloads=False, locale="en-US", timezone_id="UTC"
        )
        context.route("**/*", self._serve)
        self.site: StaticSite | None = None
        self._page = context.new_page()
        self._devtools = context.new_cdp_session(self._page)

    def load(self, site: StaticSite) -> None:
        """Open a site and wait for its fonts, unless it is already open."""
        if site != self.site:
            self.site = site
            self._page.set_viewport_size({"width": site.size[0], "height": site.size[1]})
            self._page.goto(site.home)
            self._page.evaluate(_FONTS)

    def perform(self, state: str, inputs: Sequence[InputEvent]) -> JsonValue:
        """Put the page in `state`, send it the input events, and return the state that it reaches."""
        self._show(state, "null")
        for each in inputs:
            self._send(each)
        return self._evaluate("site.read()")

    def trace(self, state: str, inputs: Sequence[InputEvent]) -> list[JsonValue]:
        """Do the same as `perform`, and return the state after each of the input events."""
        self._show(state, "null")
        reached = []
        for each in inputs:
            self._send(each)
            reached.append(self._evaluate("site.read()"))
        return reached

    def screenshot(self, state: str, look: str) -> bytes:
        """Put the page in `state`, drawn as `look` asks, and return a PNG of it. Both arguments are JSON."""
        self._show(state, look)
        return base64.b64decode(self._devtools.send("Page.captureScreenshot", {"optimizeForSpeed": True})["data"])

    def _show(self, state: str, look: str) -> None:
        self._evaluate(f"site.show(JSON.parse({json.dumps(state)}), JSON.parse({json.dumps(look)}))")

    def _send(self, event: InputEvent) -> None:
        if isinstance(event, MouseClick):
            self._page.mouse.click(event.x, event.y)
        else:
            self._page.keyboard.press(event.key)

    def _evaluate(self, expression: str) -> JsonValue:
        value: JsonValue = self._page.evaluate(expression)
        return value

    def _serve(self, route: "Route") -> None:
        url = route.request.url
        if self.site is None or (body := self.site.file(url)) is None:
            route.abort()
        else:
            route.fulfill(body=body, content_type="text/html" if url.endswith("/") else guess_type(url)[0])
