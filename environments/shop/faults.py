"""The smallest ways in which a page can be wrong. They are used to measure the grader."""

import string
from typing import Any

import numpy as np

from dualexam.core import Action

from . import types
from .generation import pick
from .probes import NUMBERS, PICTURES, TEXTS, TICKS
from .types import FILTERS, LINES, ORDERS, PAINTS, PER_CLICK, PageState

PageFault = tuple[str, str | int]
"""The path of a fact, and a wrong value for it."""
_COPIES = ("heading", "filters_on", "cart_count")
_TARGETS: dict[type[Action], tuple[str, tuple[str, ...]]] = {
    types.SetFilter: ("filter", FILTERS),
    types.Add: ("line", LINES),
    types.Remove: ("line", LINES),
    types.Sort: ("order", ORDERS),
    types.SetPerClick: ("items", PER_CLICK),
}


def other_targets(action: Action) -> list[Action]:
    """Return the same action aimed at each other control of its kind."""
    field, values = _TARGETS.get(type(action), ("", ()))
    return [action.model_copy(update={field: value}) for value in values if value != getattr(action, field)]


def added(page: PageState) -> list[PageFault]:
    """Return the faults that tick a box."""
    return [(path, "on") for path in TICKS if value_at(page, path) == "off"]


def lost(page: PageState) -> list[PageFault]:
    """Return the faults that remove a tick, a picture or a line of text."""
    blanks = dict.fromkeys(TICKS, "off") | dict.fromkeys(PICTURES, "none") | dict.fromkeys(TEXTS, "")
    return [(path, blank) for path, blank in blanks.items() if value_at(page, path) != blank]


def recoloured(page: PageState) -> list[PageFault]:
    """Return the faults that give a product in the cart another colour."""
    return [(path, paint) for path in PICTURES for paint in PAINTS if paint != value_at(page, path)]


def stale(before: PageState, page: PageState) -> list[PageFault]:
    """Return the faults in which a fact is shown in two places, and the second keeps its old value."""
    return [(path, value_at(before, path)) for path in _COPIES if value_at(before, path) != value_at(page, path)]


def misspelt(page: PageState, rng: np.random.Generator) -> list[PageFault]:
    """Draw a fault for each text and each number: one letter or digit is replaced by another."""
    faults: list[PageFault] = []
    for path in (*TEXTS, *NUMBERS):
        if text := str(value_at(page, path)):
            at = pick([index for index, character in enumerate(text) if character != " "], rng)
            sort = string.digits if path in NUMBERS else string.ascii_lowercase
            wrong = text[:at] + pick(sort.replace(text[at], ""), rng) + text[at + 1 :]
            faults.append((path, int(wrong) if path in NUMBERS else wrong))
    return faults


def value_at(page: PageState, path: str) -> Any:
    """Return the value at a dotted path of the page."""
    value: Any = page.model_dump()
    for key in path.split("."):
        value = value[key]
    return value


def with_fault(page: PageState, fault: PageFault) -> PageState:
    """Return a copy of the page with one wrong value."""
    data = level = page.model_dump()
    *parents, name = fault[0].split(".")
    for parent in parents:
        level = level[parent]
    level[name] = fault[1]
    return PageState.model_validate(data)
