"""The base of environments whose screen is a live page."""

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
from .hands import Hands
from .messages import Request, Response
from .page import Page

_MOST_SCROLLS = 30


class Spot(Frozen):
    """The middle of an element, which may be off the screen."""

    x: int
    y: int
    is_visible: bool
    """Whether a click there would reach it."""
    pane: Box
    """What scrolls it."""


class LiveScreen(Screen):
    """A subclass calls `open` in `begin`, and answers requests in `serve`, where its state changes.

    For a phone it sets `touch`, `size` and `action_sets`, and gives its pages a `viewport` of `width=device-width`.
    A long press reaches a page as `contextmenu`. Timers of up to a second fire within the action; others never do.
    """

    replay = "same_machine"
    has_tree = True
    needs = ("browser",)
    action_sets = {"default": BROWSER}
    touch: ClassVar[bool] = False
    stores_nothing: ClassVar[bool] = False
    """A promise that its pages use no cookie, storage or cache, so that their browser context may be used again."""
    now: datetime = datetime(2031, 3, 12, 10, 30, tzinfo=UTC)
    """What a page's clock says, always. It is read by `open`."""

    _page: Page | None = None

    @classmethod
    def missing(cls) -> list[str]:
        return devtools.missing()

    @abstractmethod
    def serve(self, request: Request) -> Response:
        """Called only within `open` and `perform`, in their thread, and only for the case's own hosts."""

    def open(self, url: str, hosts: Collection[str]) -> None:
        """In a new tab, which shares nothing with any other."""
        self._close_page()
        self._page = Page(hosts, self.serve, self.stores_nothing)
        self._hands = Hands(self._page)
        self._page.start(url, self.size, self.touch, self.now)

    def close(self) -> None:
        self._close_page()

    @property
    def page(self) -> Page:
        if self._page is None:
            raise RuntimeError("no page is open: call `reset` first")
        return self._page

    def perform(self, action: Action) -> str | None:
        page, hands = self.page, self._hands
        page.notices.clear()
        hands.pause()
        match action:
            case Click() if self.touch:
                hands.tap(action.x, action.y, action.times)
            case Click():
                hands.click(action)
            case LongPress():
                hands.long_press(action.x, action.y)
            case Hover():
                hands.hover(action.x, action.y)
            case Drag():
                (hands.swipe if self.touch else hands.drag)(action)
            case Scroll():
                hands.scroll(action)
            case Type():
                hands.write(action.text)
            case Press(keys="F5" | "ctrl+r") if not self.touch:
                page.reload()
            case Press(keys="alt+ArrowLeft" | "alt+ArrowRight"):
                for _ in range(action.times):
                    page.travel(-1 if action.keys.endswith("Left") else 1)
            case Press():
                for _ in range(action.times):
                    hands.press(*action.chord)
            case Back():
                return self.go_back()
            case GoTo():
                return self._go_to(action.url.strip())
        return None

    def go_back(self) -> str | None:
        return None if self.page.travel(-1) else "there is no page to go back to."

    def screenshot(self) -> Image:
        return Image.of(self.page.screenshot(), "image/png", width=self.size[0], height=self.size[1])

    def tree(self) -> Sequence[Element]:
        return read_tree(self.page.line, self.size)

    def caption(self) -> str:
        return "\n".join([f"Address: {self.page.url}", f"Title: {self.page.title}", *self.page.notices])

    def evaluate(self, expression: str) -> Any:
        """JavaScript's value, for the environment itself. No action leads here."""
        return self.page.evaluate(expression)

    def locate(self, selector: str, text: str = "") -> Spot | None:
        """For plays: the first drawn match of a CSS selector whose text is `text`, or failing that contains it."""
        found = self.evaluate(f"__live.locate({json.dumps(selector)}, {json.dumps(text)})")
        return Spot.model_validate(found) if found else None

    def reveal(self, selector: str, text: str = "") -> Iterator[Action]:
        """For plays: scrolls or swipes up or down, at most a screenful at a time, until it can be clicked."""
        for _ in range(_MOST_SCROLLS):
            if (spot := self._spot(selector, text)).is_visible:
                return
            left, top, width, height = spot.pane
            x, y, reach = left + width // 2, top + height // 2, height * (2 if self.touch else 3) // 3 - 20
            by = max(-reach, min(reach, spot.y - y))
            if self.touch:
                yield Drag(x=x, y=y + by // 2, to_x=x, to_y=y - by // 2)
            else:
                yield Scroll(x=x, y=y, direction="down" if by > 0 else "up", notches=max(1, abs(by) // NOTCH))
        raise LookupError(f"{selector} {text!r} cannot be brought into view on {self.page.url}")

    def click_on(self, selector: str, text: str = "") -> Iterator[Action]:
        """For plays: reveals it, and clicks or taps it."""
        yield from self.reveal(selector, text)
        spot = self._spot(selector, text)
        yield Click(x=spot.x, y=spot.y)

    def _spot(self, selector: str, text: str) -> Spot:
        if (spot := self.locate(selector, text)) is None:
            raise LookupError(f"there is no {selector} {text!r} on {self.page.url}")
        return spot

    def _go_to(self, typed: str) -> str | None:
        url = typed if re.match(r"[a-zA-Z][a-zA-Z0-9+-]*:", typed) else f"https://{typed}"
        if not (url.isprintable() and self.page.reaches(url)):
            return "that address cannot be reached: this browser opens only the sites of the task."
        try:
            self.page.go_to(url)
        except devtools.RefusedError:
            return "that is not an address."
        return None

    def _close_page(self) -> None:
        if self._page:
            self._page.close()
        self._page = None
