"""A case's products, their configurations and the shops' offers. A task may alter them before the first page."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random
from typing import Literal

from .content import MAKERS, Kind, Shop, content

Stock = Literal["In stock", "Out of stock", "On back order"]
_DEARER = 0.22
"""For each grade."""


@dataclass(slots=True)
class Offer:
    price: int
    cached: int
    """What lists and search results say, which may be out of date."""
    stock: Stock = "In stock"
    is_refurbished: bool = False
    dispatch: int = 0
    """Days before it leaves the shop."""

    @property
    def is_new_in_stock(self) -> bool:
        return self.stock == "In stock" and not self.is_refurbished


@dataclass(eq=False)
class Product:
    kind: Kind
    maker: str
    family: str
    name: str
    number: int
    ranks: dict[str, int]
    """By fact."""
    stars: float
    former: dict[str, int] | None = None
    """The ranks on a withdrawn sheet, which search still finds."""
    successor: "Product | None" = None
    colours: tuple[str, ...] = ()
    variants: list["Variant"] = field(default_factory=list)

    @property
    def slug(self) -> str:
        return self.name.lower().replace(" ", "-")

    @property
    def sheet(self) -> str:
        return f"{MAKERS}/sheets/{self.slug}"

    def variant(self, grade: str, colour: str) -> "Variant":
        return next(each for each in self.variants if (each.grade, each.colour) == (grade, colour))

    def is_sold_by(self, shop: Shop) -> bool:
        return shop.key in self.variants[0].offers

    def lowest(self, shop: Shop) -> int:
        return min(each.offers[shop.key].cached for each in self.variants)

    def stock_up(self, rng: Random, price: int, colours: tuple[str, ...], shops: tuple[Shop, ...]) -> None:
        """Replaces its configurations. `price` is about that of the middle grade."""
        self.colours = colours
        self.variants = [Variant(self, grade, colour) for grade in self.kind.grades for colour in colours]
        for variant in self.variants:
            usual = price * (1 + _DEARER * (self.kind.grades.index(variant.grade) - 1))
            variant.offers = {shop.key: _offer(rng, usual) for shop in shops}


@dataclass(eq=False, slots=True)
class Variant:
    product: Product
    grade: str
    colour: str
    offers: dict[str, Offer] = field(default_factory=dict)
    """By shop. A shop sells all of a product's configurations, or none."""

    @property
    def part(self) -> str:
        """It has no O or I, which a screenshot does not tell from 0 and 1."""
        product, grade = self.product, self.product.kind.grades.index(self.grade)
        return f"{product.maker[:3:2].upper()}{product.number}-{grade + 2}{self.colour[0]}"

    @property
    def slug(self) -> str:
        return f"{self.grade.replace(' ', '')}-{self.colour}".lower()

    @property
    def name(self) -> str:
        return f"{self.product.name} ({self.grade}, {self.colour})"

    def path(self, shop: Shop) -> str:
        return f"/{shop.goods}/{self.product.slug}/{self.slug}"

    def page(self, shop: Shop) -> str:
        return shop.host + self.path(shop)


class Catalogue:
    def __init__(self, rng: Random) -> None:
        numbers = iter(rng.sample(range(1000, 10_000), 1000))
        self.products = [product for kind in content().kinds for product in _products(rng, kind, numbers)]
        rng.shuffle(self.products)
        self.by_slug = {product.slug: product for product in self.products}

    def of(self, kind: Kind) -> list[Product]:
        return [product for product in self.products if product.kind is kind]

    def siblings(self, product: Product) -> list[Product]:
        return [each for each in self.products if each.family == product.family and each is not product]

    def part(self, part: str) -> Variant | None:
        products = (each for each in self.products if str(each.number) == part[2:6])
        return next((variant for each in products for variant in each.variants if variant.part == part), None)


def ticket(rng: Random, cents: float) -> int:
    """A price as shops write them, a little under this one."""
    return int(cents // 100) * 100 - rng.choice((1, 5, 10, 50, 51))


def _offer(rng: Random, usual: float) -> Offer:
    price = ticket(rng, usual * rng.uniform(0.95, 1.07))
    cached = ticket(rng, price * rng.uniform(0.86, 1.04)) if rng.random() < 0.4 else price
    stock: Stock = "In stock" if (draw := rng.random()) < 0.82 else "Out of stock" if draw < 0.93 else "On back order"
    return Offer(price, cached, stock, rng.random() < 0.06)


def _products(rng: Random, kind: Kind, numbers: Iterator[int]) -> Iterator[Product]:
    shared = content()
    for series in kind.series:
        maker, price = rng.choice(shared.makers), kind.price * rng.randint(70, 140)
        family = f"{maker} {series} {rng.randrange(20, 99) * 10}"
        colours = tuple(rng.sample(list(shared.colours), 2))
        for suffix in shared.suffixes:
            ranks = {fact.name: rng.randrange(fact.ranks) for fact in kind.facts}
            product = Product(kind, maker, family, family + suffix, next(numbers), ranks, rng.randint(34, 49) / 10)
            if rng.random() < 0.25:
                product.former = ranks | {fact.name: rng.randrange(fact.ranks) for fact in kind.unlisted}
            shops = tuple(rng.sample(shared.shops, rng.choice((2, 3, 3))))
            product.stock_up(rng, round(price * rng.uniform(0.9, 1.15)), colours, shops)
            yield product
