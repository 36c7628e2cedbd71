"""What every task has, and the traps that several share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from random import Random

from dualexam.core.yamlfile import read_yaml

from ..catalogue import Offer, Product, Variant, ticket
from ..content import Fact, Shop, content
from ..types import Attribute, Claim, Initial, Match, PurchasePage, Report, Wanted
from ..visitor import Moves, Visitor
from ..world import World


@cache
def _wordings() -> dict[str, list[str]]:
    wordings: dict[str, list[str]] = read_yaml(Path(__file__).with_name("briefings.yaml")).data
    return wordings


def worded(key: str, rng: Random | None = None, /, **values: object) -> str:
    choices = _wordings()[key]
    return (rng.choice(choices) if rng else choices[0]).format(**values)


def bullets(lines: Iterable[str]) -> str:
    return "\n".join(f"- {line}" for line in lines)


class Task(ABC):
    briefing: str
    wanted: Wanted

    def __init__(self, world: World, initial: Initial) -> None:
        self.world, self.initial, self.rng = world, initial, world.rng
        self.shop = self.rng.choice(content().shops)
        self.account = world.accounts[self.shop.key]
        self.plant()

    @abstractmethod
    def plant(self) -> None:
        """Alters the world, and sets `briefing` and `wanted`."""

    @abstractmethod
    def play(self, visitor: Visitor, is_hasty: bool) -> Moves: ...

    def say(self, key: str, /, **values: object) -> str:
        return worded(key, self.rng, shop=self.shop.name, cart=self.shop.cart.lower(), **values)

    def unusual(self, product: Product) -> Variant:
        """Not the configuration that links lead to."""
        return self.rng.choice(product.variants[1:])

    def ask(self, question: str, count: int, pages: int, facts: Sequence[Fact], matches: Iterable[Match]) -> None:
        """For a task that is answered with configurations."""
        attributes = ", ".join(f'"{fact.name}" (unit: {fact.unit})' for fact in facts)
        self.briefing = f"{question}\n\n{worded('answer', count=count, pages=pages, attributes=attributes)}"
        self.wanted = Wanted(
            configurations=count,
            pages=pages,
            attributes=tuple(fact.name for fact in facts),
            on_sheet_only=tuple(fact.name for fact in facts if fact in self.world.kind.unlisted),
            matches=tuple(matches),
        )

    @staticmethod
    def report(matches: Iterable[Match]) -> Report:
        claims = [
            Claim(
                part=match.part,
                attributes=[Attribute(name=name, value=value) for name, value in match.attributes.items()],
                pages=[PurchasePage(url=url, price=price) for url, price in match.pages.items()],
            )
            for match in matches
        ]
        return Report(answer=claims)

    def spoil(self, offer: Offer) -> None:
        if self.rng.random() < 0.4:
            offer.is_refurbished = True
        else:
            offer.stock = self.rng.choice(("Out of stock", "On back order"))

    def misreport(self, product: Product) -> None:
        """Gives it a withdrawn sheet, whose unlisted figures are all wrong."""
        ranks = product.ranks
        shifted = {
            fact.name: (ranks[fact.name] + self.rng.randint(2, 5)) % fact.ranks for fact in product.kind.unlisted
        }
        product.former = ranks | shifted

    def plant_cheapest(self, variant: Variant) -> tuple[Shop, Shop]:
        """The shop with the lowest total, and the one whose lists make it look so."""
        rng = self.rng
        best, stale, other = rng.sample(content().shops, 3)
        price = variant.offers[best.key].price + 2000
        total = price + best.fee
        dearer = {shop.key: ticket(rng, total - shop.fee + rng.randint(300, 500)) for shop in (stale, other)}
        variant.offers[best.key] = Offer(price, price)
        variant.offers[stale.key] = Offer(dearer[stale.key], ticket(rng, (price - 2000) * 0.7))
        variant.offers[other.key] = Offer(dearer[other.key], dearer[other.key])
        if other.fee < best.fee or rng.random() < 0.3:
            variant.offers[other.key].price = ticket(rng, total - other.fee - 400)
            self.spoil(variant.offers[other.key])
        return best, stale


def match_of(variant: Variant, facts: Iterable[Fact], shops: Iterable[Shop]) -> Match:
    product = variant.product
    return Match(
        part=variant.part,
        model=product.slug,
        sheet=product.sheet,
        attributes={fact.name: fact.value(product.ranks[fact.name]) for fact in facts},
        pages={variant.page(shop): variant.offers[shop.key].price / 100 for shop in shops},
    )
