"""Each action as the click and the keys that carry it out, and the frames that show them."""

from collections.abc import Iterator, Sequence

import numpy as np

from dualexam.core import Action, Image
from dualexam.core.probes import Point
from dualexam.core.words import JsonObject

from .._shared.browser import Click, Input, Press, Tab, typing
from .layout import BOXES
from .types import Add, Page, Remove, Scroll, Search, SetFilter, SetMaxPrice, SetPerClick, SetResets, Sort

REST: Point = (614, 420)
"""Where the pointer starts."""
_REACHING = 0.4
"""The share of a step in which the pointer travels."""
_ENTER = Press("Enter")


def inputs_for(action: Action) -> tuple[Input, ...]:
    """A click on a text box selects all that it holds, and a letter marks the order that starts with it."""
    match action:
        case Search():
            return _click("search", 0.82), *(typing(action.text) or [Press("Backspace")]), _ENTER
        case SetMaxPrice():
            return _click("price", 0.84), *typing(str(action.dollars)), _ENTER
        case Sort():
            return _click("sorter", 0.94), Press(action.order[0]), _ENTER
        case SetFilter():
            return (_click(f"filters.{action.filter}"),)
        case Add() | Remove():
            return (_click(f"cart.{action.line}.{action.name}"),)
        case SetPerClick():
            return (_click(f"per_click.{action.items}"),)
        case SetResets():
            return (_click("resets"),)
        case Scroll():
            return (Press("Home" if action.to == "top" else "End"),)
    return ()


def last_click(inputs: Sequence[Input], otherwise: Point) -> Point:
    return next(((each.x, each.y) for each in reversed(inputs) if isinstance(each, Click)), otherwise)


def midway(before: Tab, inputs: Sequence[Input], pointer: Point, look: JsonObject, count: int) -> Iterator[Image]:
    """All but the last of `count` frames: the page glides, or the pointer travels and the inputs follow in turn."""
    start, end = (Page.model_validate_json(tab.state) for tab in (before, before.after(*inputs)))
    for share in np.arange(1, count) / count:
        if start.scroll != end.scroll:
            scroll = round(start.scroll + (end.scroll - start.scroll) * _eased(share))
            yield Tab.showing(before.site, start.model_dump() | {"scroll": scroll}).screenshot(look)
        elif not any(isinstance(each, Click) for each in inputs):
            yield before.screenshot(look)
        else:
            way = np.subtract(last_click(inputs, pointer), pointer) * _eased(min(share / _REACHING, 1))
            done = max(0, int(np.ceil(len(inputs) * (share - _REACHING) / (1 - _REACHING))))
            yield before.after(*inputs[:done]).screenshot(look | {"pointer": (pointer + way).round().tolist()})


def _click(name: str, across: float = 0.5) -> Click:
    left, top, width, height = BOXES[name]
    return Click(left + round(width * across), top + height // 2)


def _eased(share: float) -> float:
    return share * share * (3 - 2 * share)
