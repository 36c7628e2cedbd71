"""Converts each action to the click and key presses that carry it out, and draws the frames that show them."""

from collections.abc import Iterator, Sequence

import numpy as np

from dualexam.core import Action, Image
from dualexam.core.base import JsonObject
from dualexam.core.probes import Point

from .._shared.browser import InputEvent, KeyPress, MouseClick, Tab, key_presses
from .layout import BOXES
from .types import Add, PageState, Remove, Scroll, Search, SetFilter, SetMaxPrice, SetPerClick, SetResets, Sort

POINTER_START: Point = (614, 420)
"""The position at which the pointer starts."""
_POINTER_TRAVEL_SHARE = 0.4
"""The share of a step during which the pointer moves."""
_ENTER = KeyPress("Enter")


def inputs_for(action: Action) -> tuple[InputEvent, ...]:
    """Return the input events that carry out an action.

    A click on a text box selects all of its text. In the Sort menu, a letter marks the order that starts with it.
    """
    match action:
        case Search():
            return _click("search", 0.82), *(key_presses(action.text) or [KeyPress("Backspace")]), _ENTER
        case SetMaxPrice():
            return _click("price", 0.84), *key_presses(str(action.dollars)), _ENTER
        case Sort():
            return _click("sorter", 0.94), KeyPress(action.order[0]), _ENTER
        case SetFilter():
            return (_click(f"filters.{action.filter}"),)
        case Add() | Remove():
            return (_click(f"cart.{action.line}.{action.name}"),)
        case SetPerClick():
            return (_click(f"per_click.{action.items}"),)
        case SetResets():
            return (_click("resets"),)
        case Scroll():
            return (KeyPress("Home" if action.to == "top" else "End"),)
    return ()


def last_click(inputs: Sequence[InputEvent], otherwise: Point) -> Point:
    """Return the position of the last click among the events, or `otherwise` if there is none."""
    return next(((each.x, each.y) for each in reversed(inputs) if isinstance(each, MouseClick)), otherwise)


def frames_between(
    before: Tab, inputs: Sequence[InputEvent], pointer: Point, look: JsonObject, count: int
) -> Iterator[Image]:
    """Yield all but the last of a step's `count` frames.

    Either the page scrolls smoothly, or the pointer moves and then the input events take effect one by one.
    """
    start, end = (PageState.model_validate_json(tab.state) for tab in (before, before.after(*inputs)))
    for share in np.arange(1, count) / count:
        if start.scroll != end.scroll:
            scroll = round(start.scroll + (end.scroll - start.scroll) * _eased(share))
            yield Tab.in_state(before.site, start.model_dump() | {"scroll": scroll}).screenshot(look)
        elif not any(isinstance(each, MouseClick) for each in inputs):
            yield before.screenshot(look)
        else:
            offset = np.subtract(last_click(inputs, pointer), pointer) * _eased(min(share / _POINTER_TRAVEL_SHARE, 1))
            done = max(0, int(np.ceil(len(inputs) * (share - _POINTER_TRAVEL_SHARE) / (1 - _POINTER_TRAVEL_SHARE))))
            yield before.after(*inputs[:done]).screenshot(look | {"pointer": (pointer + offset).round().tolist()})


def _click(name: str, across: float = 0.5) -> MouseClick:
    left, top, width, height = BOXES[name]
    return MouseClick(left + round(width * across), top + height // 2)


def _eased(share: float) -> float:
    return share * share * (3 - 2 * share)
