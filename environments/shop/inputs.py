"""Converts each action to the click and key presses that carry it out."""

from collections.abc import Sequence

from dualexam.core import Action
from dualexam.core.probes import Point

from .._shared.browser import InputEvent, KeyPress, MouseClick, key_presses
from .layout import BOXES
from .types import Add, Remove, Scroll, Search, SetFilter, SetMaxPrice, SetPerClick, SetResets, Sort

POINTER_START: Point = (614, 420)
"""The position at which the pointer starts."""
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


def _click(name: str, across: float = 0.5) -> MouseClick:
    left, top, width, height = BOXES[name]
    return MouseClick(left + round(width * across), top + height // 2)
