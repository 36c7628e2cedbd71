"""A seeded store: its name, theme and products, and the site that shows them."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import product
from pathlib import Path
from typing import TypeVar

import jinja2
import numpy as np
import PIL.ImageFont

from dualexam.core import Frozen
from dualexam.core.yamlfile import read_yaml

from .._shared.browser import Site
from .layout import BOXES, SCROLL
from .types import FILTERS, LINES, MOST, ORDERS, PAINTS, PER_CLICK, Filter, Line, Paint

T = TypeVar("T")
_FOLDER = Path(__file__).parent
_MATCHING = 0.8
"""The share of products that each filter lets through."""


class Theme(Frozen):
    accent: str
    dark: str
    paper: str
    tint: str
    radius: int


class Stock(Frozen):
    first_names: tuple[str, ...]
    last_names: tuple[str, ...]
    ranges: tuple[str, ...]
    kinds: dict[str, tuple[int, int]]
    paints: dict[Paint, str]
    themes: tuple[Theme, ...]
    offers: tuple[str, ...]
    filters: dict[Filter, str]


class Product(Frozen):
    range: str
    kind: str
    colour: Paint
    price: int
    stars: float
    age: int
    passes: tuple[Filter, ...]


@dataclass(frozen=True)
class Store:
    name: str
    theme: Theme
    offer: str
    products: tuple[Product, ...]
    """In the order `featured`."""

    @cached_property
    def showcase(self) -> list[Product]:
        """One of each kind, in all the colours by turns. The first are in the cart, and the rest in adverts."""
        kinds = dict.fromkeys(each.kind for each in self.products)
        colours = list(dict.fromkeys(each.colour for each in self.products))
        found = {(each.kind, each.colour): each for each in self.products}
        return [found[kind, colours[index % len(colours)]] for index, kind in enumerate(kinds)]

    @property
    def cart(self) -> dict[Line, Product]:
        return dict(zip(LINES, self.showcase, strict=False))

    @cached_property
    def site(self) -> Site:
        data = {
            "products": [each.model_dump() for each in self.products],
            "paints": stock().paints,
            "orders": ORDERS,
            "most": MOST,
            "bottom": SCROLL,
        }
        page = _page().render(store=self, stock=stock(), boxes=BOXES, data=data, per_click=PER_CLICK)
        return Site.of("https://shop.test/", {"": page.encode(), "text.ttf": _font()})


def pick(choices: Sequence[T], rng: np.random.Generator) -> T:
    return choices[int(rng.integers(len(choices)))]


@cache
def stock() -> Stock:
    return Stock.model_validate(read_yaml(_FOLDER / "stock.yaml").data)


@lru_cache(maxsize=128)
def store(seed: int) -> Store:
    rng, parts = np.random.default_rng(seed), stock()
    products = [
        Product(
            range=name,
            kind=kind,
            colour=colour,
            price=int(rng.integers(*parts.kinds[kind])),
            stars=int(rng.integers(32, 51)) / 10,
            age=int(rng.integers(1000)),
            passes=tuple(each for each in FILTERS if rng.random() < _MATCHING),
        )
        for name, kind, colour in product(parts.ranges, parts.kinds, PAINTS)
    ]
    name = f"{pick(parts.first_names, rng)} {pick(parts.last_names, rng)}"
    shuffled = tuple(products[index] for index in rng.permutation(len(products)))
    return Store(name, pick(parts.themes, rng), pick(parts.offers, rng), shuffled)


@cache
def _page() -> jinja2.Template:
    loader = jinja2.FileSystemLoader(_FOLDER / "site")
    return jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined).get_template(
        "page.html"
    )


@cache
def _font() -> bytes:
    """The one inside Pillow, so that the page does not depend on the machine's fonts."""
    font = PIL.ImageFont.load_default()
    assert isinstance(font, PIL.ImageFont.FreeTypeFont)
    return font.font_bytes
