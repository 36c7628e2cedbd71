"""Seeded first pages, errands and scripts. Every step but a wait changes a fact."""

from collections.abc import Collection, Sequence
from typing import Literal, cast

import numpy as np

from dualexam.core import Action

from . import types
from .store import Store, pick, stock
from .types import FILTERS, LINES, MOST, ORDERS, PAINTS, PER_CLICK, CartLine, Errand, Order, Page, Seen, Tick

Kind = Literal[
    "search", "clear", "sort", "price", "tick", "untick", "add", "remove", "per-click", "resets", "down", "wait", "up"
]
EDITS: tuple[Kind, ...] = ("search", "tick", "add", "sort", "untick", "price", "remove", "add")
_TICKS: tuple[Tick, ...] = ("on", "off")
_TRIES = 12


def first_page(initial: types.Initial, store: Store, rng: np.random.Generator) -> Page:
    """Some filters are ticked and some are not, so that the first frame shows what both look like."""
    query, filters = _query(rng), _filters(rng)
    cart = {line: CartLine(quantity=int(rng.integers(1, 5)), colour=each.colour) for line, each in store.cart.items()}
    return Page(
        view="here",
        query=query,
        heading=query,
        sort=pick(ORDERS, rng),
        max_price=_price(rng),
        filters=filters,
        filters_on=list(filters.values()).count("on"),
        resets=initial.resets or pick(_TICKS, rng),
        cart=cart,
        cart_count=sum(line.quantity for line in cart.values()),
        per_click=initial.per_click or pick(PER_CLICK, rng),
    )


def errand(first: Seen, rng: np.random.Generator, parts: Collection[str]) -> Errand:
    """These parts of it differ from the first page, and the others are as they are there."""
    while (query := _query(rng)) == first.query:
        pass
    while (filters := _filters(rng)) == first.filters:
        pass
    quantities = {line: each.quantity + pick((-1, 1, 2), rng) for line, each in first.cart.items()}
    order = pick([each for each in ORDERS if each != first.sort], rng)
    held = {line: each.quantity for line, each in first.cart.items()}
    drawn = Errand(query=query, sort=order, filters=filters, quantities=quantities)
    as_it_is = Errand(query=first.query, sort=cast(Order, first.sort), filters=first.filters, quantities=held)
    return as_it_is.model_copy(update={part: getattr(drawn, part) for part in parts})


def rounds(steps: int, pattern: Sequence[Kind], rng: np.random.Generator) -> list[Kind]:
    """Shuffled rounds of the pattern."""
    kinds: list[Kind] = []
    while len(kinds) < steps:
        kinds += [pattern[index] for index in rng.permutation(len(pattern))]
    return kinds[:steps]


def with_trips(steps: int, rng: np.random.Generator) -> list[Kind]:
    """Edits, a trip to the bottom of the page, and more edits; from ten steps on, twice over."""
    if steps >= 10:
        return with_trips(steps // 2, rng) + with_trips(steps - steps // 2, rng)
    trip: list[Kind] = ["down", "wait", "up"] if steps > 5 else ["down", "up"]
    edits = rounds(max(steps - len(trip), 0), EDITS, rng)
    return [*edits[:-1], *trip, *edits[-1:]][:steps]


def step_after(last: Action | None, kind: Kind, seen: Seen, rng: np.random.Generator) -> Action:
    """If it can, it leaves the last step's filter or line alone, so that the change there has to be kept."""
    for _ in range(_TRIES):
        action = step(kind, seen, rng)
        if _target(action) is None or _target(action) != _target(last):
            break
    return action


def step(kind: Kind, seen: Seen, rng: np.random.Generator) -> Action:
    """One that is not possible on this page turns into its opposite."""
    match kind:
        case "clear" if seen.query:
            return types.Search(text="")
        case "search" | "clear":
            text = _query(rng)
            return step(kind, seen, rng) if text == seen.query else types.Search(text=text)
        case "sort":
            return types.Sort(order=pick([each for each in ORDERS if each != seen.sort], rng))
        case "price":
            dollars = _price(rng)
            return step(kind, seen, rng) if dollars == seen.max_price else types.SetMaxPrice(dollars=dollars)
        case "tick" | "untick":
            to: Tick = "on" if kind == "tick" else "off"
            if names := [name for name in FILTERS if seen.filters[name] != to]:
                return types.SetFilter(filter=pick(names, rng), to=to)
            return step("untick" if kind == "tick" else "tick", seen, rng)
        case "add" | "remove":
            change = int(seen.per_click) * (1 if kind == "add" else -1)
            if lines := [line for line in LINES if 0 <= seen.cart[line].quantity + change <= MOST]:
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


def _query(rng: np.random.Generator) -> str:
    kind, colour = pick(list(stock().kinds), rng), pick(PAINTS, rng)
    return pick([kind, f"{kind}s", colour, f"{colour} {kind}", f"{colour} {kind}"], rng)


def _filters(rng: np.random.Generator) -> dict[types.Filter, Tick]:
    ticked = rng.permutation(len(FILTERS)) < rng.integers(1, 3)
    return {name: "on" if is_on else "off" for name, is_on in zip(FILTERS, ticked, strict=True)}


def _price(rng: np.random.Generator) -> int:
    return 5 * int(rng.integers(16, 70))
