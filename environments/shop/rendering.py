"""Draws the frames within a step.

Screenshots are slow, so frames are put together from a few. Scrolling, typed text and the pointer are added to those.
"""

import json
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import groupby
from typing import cast

import numpy as np

from dualexam.core import Image
from dualexam.core.base import JsonObject
from dualexam.core.probes import Point
from dualexam.media import images
from dualexam.media.images import Pixels

from .._shared.browser import InputEvent, MouseClick, Tab
from .inputs import last_click
from .layout import BOXES
from .types import PageState

_POINTER_TRAVEL_SHARE = 0.4
"""The share of a step during which the pointer moves."""
_POINTER_WIDTH, _POINTER_HEIGHT = 14, 22
"""The size of the pointer in pixels. It must match the page's style sheet."""
_CLICKED = 1
"""The number of input events after which a text box has been clicked, and shows its text as selected."""
_sprites: list[tuple[Pixels, Pixels]] = []
"""The pointer on black and on white, once a page has drawn it. It is the same in every store."""


def frames_between(
    before: Tab, inputs: Sequence[InputEvent], pointer: Point, look: JsonObject, count: int
) -> Iterator[Pixels]:
    """Yield all but the last of a step's `count` frames. A frame that repeats the one before is the same array.

    Either the page scrolls smoothly, or the pointer moves and then the input events take effect one by one.
    """
    if count == 1:
        return
    shares, after = np.arange(1, count) / count, before.after(*inputs)
    start, end = (PageState.model_validate_json(tab.state).scroll for tab in (before, after))
    bare = {name: value for name, value in look.items() if name != "pointer"}
    if start != end:
        top, bottom = (pixels_of(tab.screenshot(bare)) for tab in ((before, after) if start < end else (after, before)))
        page = np.vstack([top[: abs(end - start)], bottom])
        for scroll in (round(start + (end - start) * _eased(share)) - min(start, end) for share in shares):
            frame = page[scroll : scroll + len(top)]
            yield _with_pointer(frame, cast(Point, look["pointer"]), before) if "pointer" in look else frame
    elif not any(isinstance(each, MouseClick) for each in inputs):
        yield from [pixels_of(before.screenshot(look))] * len(shares)
    else:
        tabs, target = (before, *before.through(*inputs)), last_click(inputs, pointer)
        for (done, at), same in groupby(_progress(share, len(inputs), pointer, target) for share in shares):
            frame = _with_pointer(_page_after(tabs, done, bare), at, before)
            yield from (frame for _ in same)


@lru_cache(maxsize=8)
def pixels_of(screenshot: Image) -> Pixels:
    """Return the read-only pixels of a screenshot. Each is needed for several frames, and is decoded once."""
    return images.decode(screenshot)


def _progress(share: float, events: int, start: Point, end: Point) -> tuple[int, Point]:
    """Return the number of input events that have taken effect at one time in a step, and the pointer's position."""
    x, y = (start + np.subtract(end, start) * _eased(min(share / _POINTER_TRAVEL_SHARE, 1))).round()
    done = np.ceil(events * (share - _POINTER_TRAVEL_SHARE) / (1 - _POINTER_TRAVEL_SHARE))
    return max(0, int(done)), (int(x), int(y))


def _page_after(tabs: Sequence[Tab], done: int, look: JsonObject) -> Pixels:
    """Return the page after `done` input events. `tabs` holds it after each number of them, from 0.

    While a search is typed only the search box changes. One screenshot then shows a copy of it for every text.
    """
    states = [json.loads(tab.state) for tab in tabs]
    focus = states[done].get("focus")
    if focus != "query" or done == 0 or look.get("caret"):
        is_selected = done == _CLICKED and focus in ("query", "max_price")
        return pixels_of(tabs[done].screenshot(look | {"selected": _CLICKED} if is_selected else look))
    left, top, width, height = BOXES["query"]
    rows = tabs[0].site.size[1] // height
    places = [(number // rows * width, number % rows * height) for number in range(len(tabs))]
    copies = [{"text": state["query"], "left": x, "top": y} for state, (x, y) in zip(states, places, strict=True)]
    sheet = pixels_of(tabs[0].screenshot(look | {"sheet": [*copies], "selected": _CLICKED}))
    old, new = (sheet[y : y + height, x : x + width] for x, y in (places[0], places[done]))
    page = pixels_of(tabs[0].screenshot(look)).copy()
    np.copyto(page[top : top + height, left : left + width], new, where=new != old)
    return page


def _with_pointer(frame: Pixels, at: Point, tab: Tab) -> Pixels:
    """Return a read-only copy of a frame with the page's own pointer laid over it."""
    if not _sprites:
        swatch = images.decode(tab.screenshot({"swatch": True}))[:_POINTER_HEIGHT].astype(float)
        _sprites.append((swatch[:, :_POINTER_WIDTH].copy(), swatch[:, _POINTER_WIDTH : 2 * _POINTER_WIDTH].copy()))
    (on_black, on_white), (x, y), frame = _sprites[0], at, frame.copy()
    under = frame[y : y + _POINTER_HEIGHT, x : x + _POINTER_WIDTH]
    under[:] = np.rint(on_black + (on_white - on_black) * under / 255)
    frame.flags.writeable = False
    return frame


def _eased(share: float) -> float:
    return share * share * (3 - 2 * share)
