"""The smallest ways in which a page can be wrong, for measuring the grader."""

import string
from typing import Any

import numpy as np

from dualexam.core import Action

from . import types
from .probes import NUMBERS, PICTURES, TEXTS, TICKS
from .store import pick
from .types import FILTERS, LINES, ORDERS, PAINTS, PER_CLICK, Page

Slip = tuple[str, str | int]
"""A fact's path, and a wrong value for it."""
_COPIES = ("heading", "filters_on", "cart_count")
_TARGETS: dict[type[Action], tuple[str, tuple[str, ...]]] = {
    types.SetFilter: ("filter", FILTERS),
    types.Add: ("line", LINES),
    types.Remove: ("line", LINES),
    types.Sort: ("order", ORDERS),
    types.SetPerClick: ("items", PER_CLICK),
}


def other_targets(action: Action) -> list[Action]:
    field, values = _TARGETS.get(type(action), ("", ()))
    return [action.model_copy(update={field: value}) for value in values if value != getattr(action, field)]


def added(page: Page) -> list[Slip]:
    return [(path, "on") for path in TICKS if value_at(page, path) == "off"]


def lost(page: Page) -> list[Slip]:
    """A tick, a picture or a line of text."""
    blanks = dict.fromkeys(TICKS, "off") | dict.fromkeys(PICTURES, "none") | dict.fromkeys(TEXTS, "")
    return [(path, blank) for path, blank in blanks.items() if value_at(page, path) != blank]


def recoloured(page: Page) -> list[Slip]:
    return [(path, paint) for path in PICTURES for paint in PAINTS if paint != value_at(page, path)]


def stale(before: Page, page: Page) -> list[Slip]:
    """Of a fact that is shown in two places, the second keeps its old value."""
    return [(path, value_at(before, path)) for path in _COPIES if value_at(before, path) != value_at(page, path)]


def misspelt(page: Page, rng: np.random.Generator) -> list[Slip]:
    """In each text and each number, one character is replaced by any other of its sort."""
    slips: list[Slip] = []
    for path in (*TEXTS, *NUMBERS):
        if text := str(value_at(page, path)):
            at = pick([index for index, character in enumerate(text) if character != " "], rng)
            sort = string.digits if path in NUMBERS else string.ascii_lowercase
            wrong = text[:at] + pick(sort.replace(text[at], ""), rng) + text[at + 1 :]
            slips.append((path, int(wrong) if path in NUMBERS else wrong))
    return slips


def value_at(page: Page, path: str) -> Any:
    value: Any = page.model_dump()
    for key in path.split("."):
        value = value[key]
    return value


def with_slip(page: Page, slip: Slip) -> Page:
    data = level = page.model_dump()
    *parents, name = slip[0].split(".")
    for parent in parents:
        level = level[parent]
    level[name] = slip[1]
    return Page.model_validate(data)
