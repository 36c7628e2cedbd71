"""The base class of web tasks, and the traps that several of them share."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from functools import cache
from pathlib import Path
from random import Random

from dualexam.loading.yaml_file import read_yaml

from ..catalogue import Product, ShopOffer, Variant, retail_price
from ..content import NumericAttribute, ShopConfig, content
from ..generation import WebWorld
from ..solver import Actions, WebSolver
from ..types import Attribute, Claim, Initial, Match, PurchasePage, Report, Wanted


@cache
def _wordings() -> dict[str, list[str]]:
    wordings: dict[str, list[str]] = read_yaml(Path(__file__).with_name("briefings.yaml")).data
    return wordings


def fill_wording(key: str, rng: Random | None = None, /, **values: object) -> str:
    """Return the text `key` of `briefings.yaml`, filled in with `values`. With `rng`, one of its versions is drawn."""
    choices = _wordings()[key]
    return (rng.choice(choices) if rng else choices[0]).format(**values)


def bullets(lines: Iterable[str]) -> str:
    """Return lines as a bulleted list."""
    return "\n".join(f"- {line}" for line in lines)


class WebTask(ABC):
    """One task in one world. `briefing` is what the agent is told, and `wanted` is what conditions compare with."""

    briefing: str
    wanted: Wanted

    def __init__(self, world: WebWorld, initial: Initial) -> None:
        self.world, self.initial, self.rng = world, initial, world.rng
        self.shop = self.rng.choice(content().shops)
        self.account = world.accounts[self.shop.key]
        self.set_up()

    @abstractmethod
    def set_up(self) -> None:
        """Change the world for this task, and set `briefing` and `wanted`."""

    @abstractmethod
    def play(self, solver: WebSolver, is_hasty: bool) -> Actions:
        """Yield the actions that solve the task. If `is_hasty`, fall for its most tempting trap instead."""

    def say(self, key: str, /, **values: object) -> str:
        """Draw a version of the text `key`, filled in with the task's shop and with `values`."""
        return fill_wording(key, self.rng, shop=self.shop.name, cart=self.shop.cart.lower(), **values)

    def other_variant(self, product: Product) -> Variant:
        """Draw a configuration of a product other than the one that links lead to."""
        return self.rng.choice(product.variants[1:])

    def ask(
        self, question: str, count: int, pages: int, facts: Sequence[NumericAttribute], matches: Iterable[Match]
    ) -> None:
        """Set `briefing` and `wanted` for a task that is answered with configurations."""
        attributes = ", ".join(f'"{fact.name}" (unit: {fact.unit})' for fact in facts)
        self.briefing = f"{question}\n\n{fill_wording('answer', count=count, pages=pages, attributes=attributes)}"
        self.wanted = Wanted(
            configurations=count,
            pages=pages,
            attributes=tuple(fact.name for fact in facts),
            on_sheet_only=tuple(fact.name for fact in facts if fact in self.world.kind.unlisted),
            matches=tuple(matches),
        )

    @staticmethod
    def report(matches: Iterable[Match]) -> Report:
        """Return the action that finishes the episode and claims these configurations."""
        claims = [
            Claim(
                part=match.part,
                attributes=[Attribute(name=name, value=value) for name, value in match.attributes.items()],
                pages=[PurchasePage(url=url, price=price) for url, price in match.pages.items()],
            )
            for match in matches
        ]
        return Report(answer=claims)

    def disqualify(self, offer: ShopOffer) -> None:
        """Make an offer refurbished or unavailable, so that it does not qualify."""
        if self.rng.random() < 0.4:
            offer.is_refurbished = True
        else:
            offer.stock = self.rng.choice(("Out of stock", "On back order"))

    def add_withdrawn_sheet(self, product: Product) -> None:
        """Give a product a withdrawn sheet, on which all the unlisted attributes are wrong."""
        ranks = product.ranks
        shifted = {
            fact.name: (ranks[fact.name] + self.rng.randint(2, 5)) % fact.ranks for fact in product.kind.unlisted
        }
        product.former = ranks | shifted

    def set_up_cheapest(self, variant: Variant) -> tuple[ShopConfig, ShopConfig]:
        """Set the offers for a configuration.

        Return the shop with the lowest total, and the shop whose out-of-date lists make it look cheapest.
        """
        rng = self.rng
        best, stale, other = rng.sample(content().shops, 3)
        price = variant.offers[best.key].price + 2000
        total = price + best.fee
        dearer = {shop.key: retail_price(rng, total - shop.fee + rng.randint(300, 500)) for shop in (stale, other)}
        variant.offers[best.key] = ShopOffer(price, price)
        variant.offers[stale.key] = ShopOffer(dearer[stale.key], retail_price(rng, (price - 2000) * 0.7))
        variant.offers[other.key] = ShopOffer(dearer[other.key], dearer[other.key])
        if other.fee < best.fee or rng.random() < 0.3:
            variant.offers[other.key].price = retail_price(rng, total - other.fee - 400)
            self.disqualify(variant.offers[other.key])
        return best, stale


def match_of(variant: Variant, facts: Iterable[NumericAttribute], shops: Iterable[ShopConfig]) -> Match:
    """Return the true attributes of a configuration, and its prices at these shops."""
    product = variant.product
    return Match(
        part=variant.part,
        model=product.slug,
        sheet=product.sheet,
        attributes={fact.name: fact.value(product.ranks[fact.name]) for fact in facts},
        pages={variant.page(shop): variant.offers[shop.key].price / 100 for shop in shops},
    )
