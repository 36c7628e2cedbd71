"""Draws the steps of scripts. Every step except a wait changes a fact on the page."""

from collections.abc import Sequence
from typing import Literal

import numpy as np

from dualexam.core import Action

from . import types
from .generation import draw_price, draw_query, pick
from .types import FILTERS, LINES, MAX_QUANTITY, ORDERS, PER_CLICK, Seen, Tick

StepKind = Literal[
    "search", "clear", "sort", "price", "tick", "untick", "add", "remove", "per-click", "resets", "down", "wait", "up"
]
EDITS: tuple[StepKind, ...] = ("search", "tick", "add", "sort", "untick", "price", "remove", "add")
_TRIES = 12


def shuffled_rounds(steps: int, pattern: Sequence[StepKind], rng: np.random.Generator) -> list[StepKind]:
    """Return `steps` kinds of step, made of shuffled repeats of the pattern."""
    kinds: list[StepKind] = []
    while len(kinds) < steps:
        kinds += [pattern[index] for index in rng.permutation(len(pattern))]
    return kinds[:steps]


def with_scrolling(steps: int, rng: np.random.Generator) -> list[StepKind]:
    """Return edits, a scroll to the bottom and back, and one more edit. From ten steps on, this happens twice."""
    if steps >= 10:
        return with_scrolling(steps // 2, rng) + with_scrolling(steps - steps // 2, rng)
    trip: list[StepKind] = ["down", "wait", "up"] if steps > 5 else ["down", "up"]
    edits = shuffled_rounds(max(steps - len(trip), 0), EDITS, rng)
    return [*edits[:-1], *trip, *edits[-1:]][:steps]


def step_after(last: Action | None, kind: StepKind, seen: Seen, rng: np.random.Generator) -> Action:
    """Draw an action of this kind.

    If possible it avoids the filter or line that the last action changed, so that the generator has to keep that
    change.
    """
    for _ in range(_TRIES):
        action = step(kind, seen, rng)
        if _target(action) is None or _target(action) != _target(last):
            break
    return action


def step(kind: StepKind, seen: Seen, rng: np.random.Generator) -> Action:
    """Draw an action of this kind. A kind that is not possible on this page is replaced by its opposite."""
    match kind:
        case "clear" if seen.query:
            return types.Search(text="")
        case "search" | "clear":
            text = draw_query(rng)
            return step(kind, seen, rng) if text == seen.query else types.Search(text=text)
        case "sort":
            return types.Sort(order=pick([each for each in ORDERS if each != seen.sort], rng))
        case "price":
            dollars = draw_price(rng)
            return step(kind, seen, rng) if dollars == seen.max_price else types.SetMaxPrice(dollars=dollars)
        case "tick" | "untick":
            to: Tick = "on" if kind == "tick" else "off"
            if names := [name for name in FILTERS if seen.filters[name] != to]:
                return types.SetFilter(filter=pick(names, rng), to=to)
            return step("untick" if kind == "tick" else "tick", seen, rng)
        case "add" | "remove":
            change = int(seen.per_click) * (1 if kind == "add" else -1)
            if lines := [line for line in LINES if 0 <= seen.cart[line].quantity + change <= MAX_QUANTITY]:
                return (types.Add if kind == "add" else types.Remove)(line=pick(lines, rng))
            return step("remove" if kind == "add" else "add", seen, rng)
        case "per-click":
            return types.SetPerClick(items=pick([each for each in PER_CLICK if each != seen.per_click], rng))
        case "resets":
            return types.SetResets(to="off" if seen.resets == "on" else "on")
        case "down" | "up":
            return types.Scroll(to="bottom" if kind == "down" else "top")
        case "wait":
            return types.Wait()


def _target(action: Action | None) -> str | None:
    return getattr(action, "filter", None) or getattr(action, "line", None)
