"""Draws a case from a seed: the store with its products, the first page, and the agent's errand."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import product
from pathlib import Path
from typing import TypeVar, cast

import jinja2
import numpy as np
import PIL.ImageFont

from dualexam.core import Frozen
from dualexam.loading.yaml_file import read_yaml

from .._shared.browser import StaticSite
from .layout import BOXES, SCROLL_DISTANCE
from .types import (
    FILTERS,
    LINES,
    MAX_QUANTITY,
    ORDERS,
    PAINTS,
    PER_CLICK,
    CartLine,
    CartRow,
    Errand,
    FilterName,
    Initial,
    PageState,
    ProductColour,
    Seen,
    SortOrder,
    Tick,
)

T = TypeVar("T")
_TICKS: tuple[Tick, ...] = ("on", "off")
_FOLDER = Path(__file__).parent
_FILTER_PASS_RATE = 0.8
"""The share of products that each filter lets through."""


class Theme(Frozen):
    """The colours and corner radius of a store's page."""

    accent: str
    dark: str
    paper: str
    tint: str
    radius: int


class StoreContent(Frozen):
    """The contents of `stock.yaml`, from which stores are made."""

    first_names: tuple[str, ...]
    last_names: tuple[str, ...]
    ranges: tuple[str, ...]
    kinds: dict[str, tuple[int, int]]
    paints: dict[ProductColour, str]
    themes: tuple[Theme, ...]
    offers: tuple[str, ...]
    filters: dict[FilterName, str]


class Product(Frozen):
    """One product of a store. `passes` lists the filters that let it through."""

    range: str
    kind: str
    colour: ProductColour
    price: int
    stars: float
    age: int
    passes: tuple[FilterName, ...]


@dataclass(frozen=True)
class OnlineStore:
    """A store's name, look and products."""

    name: str
    theme: Theme
    offer: str
    products: tuple[Product, ...]
    """The products, in the order `featured`."""

    @cached_property
    def showcase(self) -> list[Product]:
        """One product of each kind, taking the colours in turn. The first are in the cart, and the rest in adverts."""
        kinds = dict.fromkeys(each.kind for each in self.products)
        colours = list(dict.fromkeys(each.colour for each in self.products))
        found = {(each.kind, each.colour): each for each in self.products}
        return [found[kind, colours[index % len(colours)]] for index, kind in enumerate(kinds)]

    @property
    def cart(self) -> dict[CartRow, Product]:
        """The product on each line of the cart."""
        return dict(zip(LINES, self.showcase, strict=False))

    @cached_property
    def site(self) -> StaticSite:
        """The store as a site that a browser can load."""
        data = {
            "products": [each.model_dump() for each in self.products],
            "paints": stock().paints,
            "orders": ORDERS,
            "most": MAX_QUANTITY,
            "bottom": SCROLL_DISTANCE,
        }
        page = _page().render(store=self, stock=stock(), boxes=BOXES, data=data, per_click=PER_CLICK)
        return StaticSite.of("https://shop.test/", {"": page.encode(), "text.ttf": _font()})


def pick(choices: Sequence[T], rng: np.random.Generator) -> T:
    """Return one of the choices at random."""
    return choices[int(rng.integers(len(choices)))]


@cache
def stock() -> StoreContent:
    """Return the contents of `stock.yaml`."""
    return StoreContent.model_validate(read_yaml(_FOLDER / "stock.yaml").data)


@lru_cache(maxsize=128)
def draw_store(seed: int) -> OnlineStore:
    """Draw the store of a seed."""
    rng, parts = np.random.default_rng(seed), stock()
    products = [
        Product(
            range=name,
            kind=kind,
            colour=colour,
            price=int(rng.integers(*parts.kinds[kind])),
            stars=int(rng.integers(32, 51)) / 10,
            age=int(rng.integers(1000)),
            passes=tuple(each for each in FILTERS if rng.random() < _FILTER_PASS_RATE),
        )
        for name, kind, colour in product(parts.ranges, parts.kinds, PAINTS)
    ]
    name = f"{pick(parts.first_names, rng)} {pick(parts.last_names, rng)}"
    shuffled = tuple(products[index] for index in rng.permutation(len(products)))
    return OnlineStore(name, pick(parts.themes, rng), pick(parts.offers, rng), shuffled)


@cache
def _page() -> jinja2.Template:
    loader = jinja2.FileSystemLoader(_FOLDER / "site")
    return jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined).get_template(
        "page.html"
    )


@cache
def _font() -> bytes:
    """Return the font that comes with Pillow, so that the page does not depend on the machine's fonts."""
    font = PIL.ImageFont.load_default()
    assert isinstance(font, PIL.ImageFont.FreeTypeFont)
    return font.font_bytes


def draw_first_page(initial: Initial, store: OnlineStore, rng: np.random.Generator) -> PageState:
    """Draw the first page. Some filters are ticked and some are not, so the first frame shows what both look like."""
    query, filters = draw_query(rng), draw_filters(rng)
    cart = {line: CartLine(quantity=int(rng.integers(1, 5)), colour=each.colour) for line, each in store.cart.items()}
    return PageState(
        view="here",
        query=query,
        heading=query,
        sort=pick(ORDERS, rng),
        max_price=draw_price(rng),
        filters=filters,
        filters_on=list(filters.values()).count("on"),
        resets=initial.resets or pick(_TICKS, rng),
        cart=cart,
        cart_count=sum(line.quantity for line in cart.values()),
        per_click=initial.per_click or pick(PER_CLICK, rng),
    )


def draw_errand(first: Seen, rng: np.random.Generator, parts: Collection[str]) -> Errand:
    """Draw what the agent is asked for. The named `parts` differ from the first page, and the others do not."""
    while (query := draw_query(rng)) == first.query:
        pass
    while (filters := draw_filters(rng)) == first.filters:
        pass
    quantities = {line: each.quantity + pick((-1, 1, 2), rng) for line, each in first.cart.items()}
    order = pick([each for each in ORDERS if each != first.sort], rng)
    held = {line: each.quantity for line, each in first.cart.items()}
    drawn = Errand(query=query, sort=order, filters=filters, quantities=quantities)
    as_it_is = Errand(query=first.query, sort=cast(SortOrder, first.sort), filters=first.filters, quantities=held)
    return as_it_is.model_copy(update={part: getattr(drawn, part) for part in parts})


def draw_query(rng: np.random.Generator) -> str:
    """Draw a search query."""
    kind, colour = pick(list(stock().kinds), rng), pick(PAINTS, rng)
    return pick([kind, f"{kind}s", colour, f"{colour} {kind}", f"{colour} {kind}"], rng)


def draw_filters(rng: np.random.Generator) -> dict[FilterName, Tick]:
    """Draw the filters, with one or two of them ticked."""
    ticked = rng.permutation(len(FILTERS)) < rng.integers(1, 3)
    return {name: "on" if is_on else "off" for name, is_on in zip(FILTERS, ticked, strict=True)}


def draw_price(rng: np.random.Generator) -> int:
    """Draw a maximum price, in dollars."""
    return 5 * int(rng.integers(16, 70))
