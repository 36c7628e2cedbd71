"""The base class of environments whose screen is a live web page."""

import json
import re
from abc import abstractmethod
from collections.abc import Collection, Iterator, Sequence
from datetime import UTC, datetime
from typing import Any, ClassVar

from dualexam.core import Action, Element, Frozen, Image, Screen
from dualexam.core.gestures import BROWSER, NOTCH, Back, Click, Drag, GoTo, Hover, LongPress, Press, Scroll, Type
from dualexam.core.probes import Box

from . import devtools
from .accessibility import read_tree
from .input_driver import InputDriver
from .messages import HttpRequest, HttpResponse
from .page import LivePage

_MAX_SCROLLS = 30


class ElementLocation(Frozen):
    """The position of an element's centre, which may be off the screen."""

    x: int
    y: int
    is_visible: bool
    """Whether a click at that position would reach the element."""
    pane: Box
    """The box of the pane that scrolls the element."""


class LiveScreen(Screen):
    """A screen that is a page in Chromium.

    A subclass calls `open` in `begin`, and answers requests in `serve`, which is where its state changes.

    To be a phone, it sets `touch`, `size` and `action_sets`, and gives its pages a `viewport` of `width=device-width`.
    A long press reaches a page as a `contextmenu` event. Timers of up to a second fire within the action that set them,
    and longer ones never fire.
    """

    replay = "same_machine"
    has_tree = True
    needs = ("browser",)
    action_sets = {"default": BROWSER}
    touch: ClassVar[bool] = False
    """Whether gestures are sent as touch events instead of mouse events."""
    stores_nothing: ClassVar[bool] = False
    """Set this if the pages use no cookie, storage or cache, so that their browser context can be reused."""
    now: datetime = datetime(2031, 3, 12, 10, 30, tzinfo=UTC)
    """The time that the page's clock always shows. `open` reads it."""

    _page: LivePage | None = None

    @classmethod
    def missing(cls) -> list[str]:
        return devtools.missing()

    @abstractmethod
    def serve(self, request: HttpRequest) -> HttpResponse:
        """Answer a request of the page.

        It is called only during `open` and `perform`, in their thread, and only for the case's own hosts.
        """

    def open(self, url: str, hosts: Collection[str]) -> None:
        """Open `url` in a new tab, which shares nothing with other tabs and can reach only `hosts`."""
        self._close_page()
        self._page = LivePage(hosts, self.serve, self.stores_nothing)
        self._input = InputDriver(self._page)
        self._page.start(url, self.size, self.touch, self.now)

    def close(self) -> None:
        self._close_page()

    @property
    def page(self) -> LivePage:
        """The open page. Reading it raises `RuntimeError` if there is none."""
        if self._page is None:
            raise RuntimeError("no page is open: call `reset` first")
        return self._page

    def perform(self, action: Action) -> str | None:
        page, driver = self.page, self._input
        page.notices.clear()
        driver.pause()
        match action:
            case Click() if self.touch:
                driver.tap(action.x, action.y, action.times)
            case Click():
                driver.click(action)
            case LongPress():
                driver.long_press(action.x, action.y)
            case Hover():
                driver.hover(action.x, action.y)
            case Drag():
                (driver.swipe if self.touch else driver.drag)(action)
            case Scroll():
                driver.scroll(action)
            case Type():
                driver.write(action.text)
            case Press(keys="F5" | "ctrl+r") if not self.touch:
                page.reload()
            case Press(keys="alt+ArrowLeft" | "alt+ArrowRight"):
                for _ in range(action.times):
                    page.go_in_history(-1 if action.keys.endswith("Left") else 1)
            case Press():
                for _ in range(action.times):
                    driver.press(*action.chord)
            case Back():
                return self.go_back()
            case GoTo():
                return self._go_to(action.url.strip())
        return None

    def go_back(self) -> str | None:
        """Go back one page. Return a message for the agent if that is not possible."""
        return None if self.page.go_in_history(-1) else "there is no page to go back to."

    def screenshot(self) -> Image:
        return Image.of(self.page.screenshot(), "image/png", width=self.size[0], height=self.size[1])

    def tree(self) -> Sequence[Element]:
        return read_tree(self.page.connection, self.size)

    def caption(self) -> str:
        return "\n".join([f"Address: {self.page.url}", f"Title: {self.page.title}", *self.page.notices])

    def evaluate(self, expression: str) -> Any:
        """Return the value of a JavaScript expression. This is for the environment itself: no action leads here."""
        return self.page.evaluate(expression)

    def locate(self, selector: str, text: str = "") -> ElementLocation | None:
        """Find an element for a play, or return None.

        It is the first drawn match of the CSS selector whose text equals `text`, or failing that, contains it.
        """
        found = self.evaluate(f"__live.locate({json.dumps(selector)}, {json.dumps(text)})")
        return ElementLocation.model_validate(found) if found else None

    def reveal(self, selector: str, text: str = "") -> Iterator[Action]:
        """Yield the scrolls or swipes, each of at most one screen up or down, that make an element clickable.

        Raise `LookupError` if there is no such element, or it cannot be brought into view.
        """
        for _ in range(_MAX_SCROLLS):
            if (location := self._require(selector, text)).is_visible:
                return
            left, top, width, height = location.pane
            x, y, reach = left + width // 2, top + height // 2, height * (2 if self.touch else 3) // 3 - 20
            by = max(-reach, min(reach, location.y - y))
            if self.touch:
                yield Drag(x=x, y=y + by // 2, to_x=x, to_y=y - by // 2)
            else:
                yield Scroll(x=x, y=y, direction="down" if by > 0 else "up", notches=max(1, abs(by) // NOTCH))
        raise LookupError(f"{selector} {text!r} cannot be brought into view on {self.page.url}")

    def click_on(self, selector: str, text: str = "") -> Iterator[Action]:
        """Yield the actions that bring an element into view, and then click or tap it."""
        yield from self.reveal(selector, text)
        location = self._require(selector, text)
        yield Click(x=location.x, y=location.y)

    def _require(self, selector: str, text: str) -> ElementLocation:
        if (location := self.locate(selector, text)) is None:
            raise LookupError(f"there is no {selector} {text!r} on {self.page.url}")
        return location

    def _go_to(self, typed: str) -> str | None:
        url = typed if re.match(r"[a-zA-Z][a-zA-Z0-9+-]*:", typed) else f"https://{typed}"
        if not (url.isprintable() and self.page.reaches(url)):
            return "that address cannot be reached: this browser opens only the sites of the task."
        try:
            self.page.go_to(url)
        except devtools.CommandError:
            return "that is not an address."
        return None

    def _close_page(self) -> None:
        if self._page:
            self._page.close()
        self._page = None
