"""All that the sites of one case know."""

from dataclasses import dataclass, field
from datetime import date
from random import Random

from .accounts import Account, open_accounts
from .catalogue import Catalogue, Product, Variant
from .content import Kind, content


@dataclass(frozen=True)
class Notice:
    """A maker's recall. A later one for the same product replaces it."""

    number: int
    issued: date
    product: Product
    variants: tuple[Variant, ...]


@dataclass
class World:
    rng: Random
    catalogue: Catalogue
    kind: Kind
    """What the task is about. None of these is in a cart or an order unless the task puts it there."""
    accounts: dict[str, Account]
    notices: list[Notice] = field(default_factory=list)
    opened: list[str] = field(default_factory=list)
    """The purchase pages and current sheets that the browser has shown."""

    @classmethod
    def drawn(cls, rng: Random) -> "World":
        catalogue, kind = Catalogue(rng), rng.choice(content().kinds)
        spared = {product.family for product in catalogue.of(kind)}
        return cls(rng, catalogue, kind, open_accounts(rng, catalogue, spared))

    def pick(self, count: int) -> list[Product]:
        """Of the task's kind and of different families. Every shop has them and their look-alikes new and in stock."""
        families = {product.family: product for product in self.catalogue.of(self.kind)}
        picked = self.rng.sample(list(families.values()), count)
        for product in picked:
            price = min(offer.price for offer in product.variants[2].offers.values())
            for each in (product, *self.catalogue.siblings(product)):
                each.stock_up(self.rng, price, each.colours, content().shops)
                for offer in (offer for variant in each.variants for offer in variant.offers.values()):
                    offer.stock, offer.is_refurbished = "In stock", False
        return picked

    def look_alike(self, variant: Variant) -> Variant:
        return self.catalogue.siblings(variant.product)[0].variant(variant.grade, variant.colour)

    def note(self, page: str) -> None:
        if page not in self.opened:
            self.opened.append(page)
