"""One live page, which is served a site with no socket and can fetch nothing else."""

import base64
from collections.abc import Sequence
from mimetypes import guess_type
from typing import TYPE_CHECKING

from pydantic import JsonValue

from .inputs import Click, Input
from .site import Site

if TYPE_CHECKING:
    from playwright.sync_api import Browser, Route

_SHOW = "([state, look]) => site.show(JSON.parse(state), JSON.parse(look))"
_FONTS = "Promise.all([...document.fonts].map(font => font.load())).then(() => {})"


class Window:
    def __init__(self, browser: "Browser") -> None:
        context = browser.new_context(
            offline=True, service_workers="block", accept_downloads=False, locale="en-US", timezone_id="UTC"
        )
        context.route("**/*", self._serve)
        self.site: Site | None = None
        self._page = context.new_page()
        self._devtools = context.new_cdp_session(self._page)

    def load(self, site: Site) -> None:
        if site != self.site:
            self.site = site
            self._page.set_viewport_size({"width": site.size[0], "height": site.size[1]})
            self._page.goto(site.home)
            self._page.evaluate(_FONTS)

    def perform(self, state: str, inputs: Sequence[Input]) -> JsonValue:
        self._page.evaluate(_SHOW, [state, "null"])
        for each in inputs:
            if isinstance(each, Click):
                self._page.mouse.click(each.x, each.y)
            else:
                self._page.keyboard.press(each.key)
        reached: JsonValue = self._page.evaluate("site.read()")
        return reached

    def screenshot(self, state: str, look: str) -> bytes:
        self._page.evaluate(_SHOW, [state, look])
        return base64.b64decode(self._devtools.send("Page.captureScreenshot", {"optimizeForSpeed": True})["data"])

    def _serve(self, route: "Route") -> None:
        url = route.request.url
        if self.site is None or (body := self.site.file(url)) is None:
            route.abort()
        else:
            route.fulfill(body=body, content_type="text/html" if url.endswith("/") else guess_type(url)[0])
