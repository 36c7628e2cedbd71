"""The products of a case, their configurations, and the shops' offers. A task may change them before it starts."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from random import Random
from typing import Literal

from .content import MAKERS, ProductKind, ShopConfig, content

StockStatus = Literal["In stock", "Out of stock", "On back order"]
_GRADE_MARKUP = 0.22
"""The share of the middle grade's price that each higher grade adds."""


@dataclass(slots=True)
class ShopOffer:
    """One shop's offer of one configuration. Prices are in cents."""

    price: int
    cached: int
    """The price that lists and search results show, which may be out of date."""
    stock: StockStatus = "In stock"
    is_refurbished: bool = False
    dispatch: int = 0
    """The number of days before it leaves the shop."""

    @property
    def is_new_in_stock(self) -> bool:
        """Whether it is in stock and not refurbished."""
        return self.stock == "In stock" and not self.is_refurbished


@dataclass(eq=False)
class Product:
    """One model, which is sold in several configurations."""

    kind: ProductKind
    maker: str
    family: str
    name: str
    number: int
    ranks: dict[str, int]
    """The rank of each numeric attribute, by name."""
    stars: float
    former: dict[str, int] | None = None
    """The ranks on a withdrawn sheet, which the search page still finds."""
    successor: "Product | None" = None
    colours: tuple[str, ...] = ()
    variants: list["Variant"] = field(default_factory=list)

    @property
    def slug(self) -> str:
        """The name as it appears in addresses."""
        return self.name.lower().replace(" ", "-")

    @property
    def sheet(self) -> str:
        """The address of the current specification sheet."""
        return f"{MAKERS}/sheets/{self.slug}"

    def variant(self, grade: str, colour: str) -> "Variant":
        """Return the configuration of this grade and colour."""
        return next(each for each in self.variants if (each.grade, each.colour) == (grade, colour))

    def is_sold_by(self, shop: ShopConfig) -> bool:
        """Return whether a shop sells this product."""
        return shop.key in self.variants[0].offers

    def lowest(self, shop: ShopConfig) -> int:
        """Return the lowest price that a shop's lists show for any configuration."""
        return min(each.offers[shop.key].cached for each in self.variants)

    def draw_variants(self, rng: Random, price: int, colours: tuple[str, ...], shops: tuple[ShopConfig, ...]) -> None:
        """Replace the configurations and draw their offers. `price` is roughly that of the middle grade."""
        self.colours = colours
        self.variants = [Variant(self, grade, colour) for grade in self.kind.grades for colour in colours]
        for variant in self.variants:
            usual = price * (1 + _GRADE_MARKUP * (self.kind.grades.index(variant.grade) - 1))
            variant.offers = {shop.key: _draw_offer(rng, usual) for shop in shops}


@dataclass(eq=False, slots=True)
class Variant:
    """One configuration of a product: a grade and a colour."""

    product: Product
    grade: str
    colour: str
    offers: dict[str, ShopOffer] = field(default_factory=dict)
    """The offers, by the shop's key. A shop sells either all of a product's configurations or none."""

    @property
    def part(self) -> str:
        """The part number. It has no O or I, which look like 0 and 1 in a screenshot."""
        product, grade = self.product, self.product.kind.grades.index(self.grade)
        return f"{product.maker[:3:2].upper()}{product.number}-{grade + 2}{self.colour[0]}"

    @property
    def slug(self) -> str:
        """The grade and colour as they appear in addresses."""
        return f"{self.grade.replace(' ', '')}-{self.colour}".lower()

    @property
    def name(self) -> str:
        """The product's name, with the grade and colour."""
        return f"{self.product.name} ({self.grade}, {self.colour})"

    def path(self, shop: ShopConfig) -> str:
        """Return the path of its purchase page at a shop."""
        return f"/{shop.goods}/{self.product.slug}/{self.slug}"

    def page(self, shop: ShopConfig) -> str:
        """Return the host and path of its purchase page at a shop."""
        return shop.host + self.path(shop)


class ProductCatalogue:
    """All the products of a case."""

    def __init__(self, rng: Random) -> None:
        numbers = iter(rng.sample(range(1000, 10_000), 1000))
        self.products = [product for kind in content().kinds for product in _draw_products(rng, kind, numbers)]
        rng.shuffle(self.products)
        self.by_slug = {product.slug: product for product in self.products}

    def of(self, kind: ProductKind) -> list[Product]:
        """Return the products of one kind."""
        return [product for product in self.products if product.kind is kind]

    def siblings(self, product: Product) -> list[Product]:
        """Return the other products of the same family."""
        return [each for each in self.products if each.family == product.family and each is not product]

    def part(self, part: str) -> Variant | None:
        """Return the configuration that has this part number, or None."""
        products = (each for each in self.products if str(each.number) == part[2:6])
        return next((variant for each in products for variant in each.variants if variant.part == part), None)


def retail_price(rng: Random, cents: float) -> int:
    """Return a price a little below `cents` that ends as shop prices do, such as in .99."""
    return int(cents // 100) * 100 - rng.choice((1, 5, 10, 50, 51))


def _draw_offer(rng: Random, usual: float) -> ShopOffer:
    price = retail_price(rng, usual * rng.uniform(0.95, 1.07))
    cached = retail_price(rng, price * rng.uniform(0.86, 1.04)) if rng.random() < 0.4 else price
    stock: StockStatus = (
        "In stock" if (draw := rng.random()) < 0.82 else "Out of stock" if draw < 0.93 else "On back order"
    )
    return ShopOffer(price, cached, stock, rng.random() < 0.06)


def _draw_products(rng: Random, kind: ProductKind, numbers: Iterator[int]) -> Iterator[Product]:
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
            product.draw_variants(rng, round(price * rng.uniform(0.9, 1.15)), colours, shops)
            yield product
