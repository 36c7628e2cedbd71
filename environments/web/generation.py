"""Draws the world of a case: the products, accounts and notices that its sites show."""

from dataclasses import dataclass, field
from datetime import date
from random import Random

from .accounts import ShopAccount, draw_accounts
from .catalogue import Product, ProductCatalogue, Variant
from .content import ProductKind, content


@dataclass(frozen=True)
class Notice:
    """A maker's recall notice. A later notice for the same product replaces it."""

    number: int
    issued: date
    product: Product
    variants: tuple[Variant, ...]


@dataclass
class WebWorld:
    """Everything that the sites of one case know."""

    rng: Random
    catalogue: ProductCatalogue
    kind: ProductKind
    """The kind of product that the task is about. None is in a cart or an order unless the task puts it there."""
    accounts: dict[str, ShopAccount]
    notices: list[Notice] = field(default_factory=list)
    opened: list[str] = field(default_factory=list)
    """The purchase pages and current specification sheets that the browser has shown."""

    @classmethod
    def draw(cls, rng: Random) -> "WebWorld":
        """Draw a world, before any task has changed it."""
        catalogue, kind = ProductCatalogue(rng), rng.choice(content().kinds)
        excluded = {product.family for product in catalogue.of(kind)}
        return cls(rng, catalogue, kind, draw_accounts(rng, catalogue, excluded))

    def pick(self, count: int) -> list[Product]:
        """Draw products of the task's kind, each from a different family.

        Every shop is given them and their look-alikes, new and in stock.
        """
        families = {product.family: product for product in self.catalogue.of(self.kind)}
        picked = self.rng.sample(list(families.values()), count)
        for product in picked:
            price = min(offer.price for offer in product.variants[2].offers.values())
            for each in (product, *self.catalogue.siblings(product)):
                each.draw_variants(self.rng, price, each.colours, content().shops)
                for offer in (offer for variant in each.variants for offer in variant.offers.values()):
                    offer.stock, offer.is_refurbished = "In stock", False
        return picked

    def look_alike(self, variant: Variant) -> Variant:
        """Return the same configuration of another product in the same family."""
        return self.catalogue.siblings(variant.product)[0].variant(variant.grade, variant.colour)

    def record_opened(self, page: str) -> None:
        """Record that the browser has shown a page."""
        if page not in self.opened:
            self.opened.append(page)
