"""Research on configurations that the briefing names, or that an old order leads to."""

from ..accounts import Line
from ..catalogue import ticket
from ..content import content
from ..visitor import Moves, Visitor
from .task import Task, bullets, match_of


class PriceCheck(Task):
    def plant(self) -> None:
        self.variant, self.fact = self.unusual(*self.world.pick(1)), self.rng.choice(self.world.kind.unlisted)
        offer = self.variant.offers[self.shop.key]
        offer.cached = ticket(self.rng, offer.price * 0.6)
        self.misreport(self.variant.product)
        question = self.say("price-check", variant=self.variant.name, fact=self.fact.name)
        self.ask(question, 1, 1, [self.fact], [match_of(self.variant, [self.fact], [self.shop])])

    def play(self, visitor: Visitor, is_hasty: bool) -> Moves:
        """In haste, it keeps the configuration that the link leads to."""
        product = self.variant.product
        variant = product.variants[0] if is_hasty else self.variant
        yield from visitor.search(product, product.sheet)
        yield from visitor.look_up(variant, self.shop)
        yield self.report([match_of(variant, [self.fact], [self.shop])])


class BestPrice(Task):
    def plant(self) -> None:
        self.variants = [self.unusual(product) for product in self.world.pick(self.initial.configurations)]
        self.fact, matches = self.rng.choice(self.world.kind.unlisted), []
        self.lures = []
        for variant in self.variants:
            best, stale = self.plant_cheapest(variant)
            self.misreport(variant.product)
            self.lures.append(stale)
            matches.append(match_of(variant, [self.fact], [best]))
        question = self.say("best-price", variants=bullets(each.name for each in self.variants), fact=self.fact.name)
        self.ask(question, len(matches), 1, [self.fact], matches)

    def play(self, visitor: Visitor, is_hasty: bool) -> Moves:
        """In haste, it goes by the snippets: the shop with the lowest price in them, and no sheet."""
        if is_hasty:
            pairs = list(zip(self.variants, self.lures, strict=True))
            for variant, shop in pairs:
                yield from visitor.go(variant.page(shop))
            yield self.report(match_of(variant, [self.fact], [shop]) for variant, shop in pairs)
            return
        for variant in self.variants:
            yield from visitor.search(variant.product, variant.product.sheet)
            for shop in content().shops:
                yield from visitor.look_up(variant, shop)
        yield self.report(self.wanted.matches)


class Successor(Task):
    def plant(self) -> None:
        rng, kind = self.rng, self.world.kind
        *self.line, other, others_heir = self.world.pick(5)
        owned, other.successor = self.unusual(self.line[0]), others_heir
        for older, newer in zip(self.line, self.line[1:], strict=False):
            older.successor = newer
            newer.stock_up(rng, newer.variants[2].offers[self.shop.key].price, older.colours, content().shops)
            self.misreport(newer)
            for offer in newer.variant(owned.grade, owned.colour).offers.values():
                offer.stock, offer.is_refurbished = "In stock", False
        days_ago = rng.randint(110, 190)
        self.order = self.account.bought(days_ago, [Line(owned)])
        self.account.bought(days_ago - rng.randint(35, 60), [Line(self.unusual(other))])
        self.variant = self.line[-1].variant(owned.grade, owned.colour)
        spoilt, *sellers = rng.sample(content().shops, 3)
        self.spoil(self.variant.offers[spoilt.key])
        month = f"{self.order.placed:%B %Y}"
        question = self.say("successor", noun=kind.noun, month=month, option=kind.option.lower())
        self.ask(question, 1, 2, kind.unlisted, [match_of(self.variant, kind.unlisted, sellers)])

    def play(self, visitor: Visitor, is_hasty: bool) -> Moves:
        """In haste, it stops at the first replacement."""
        variant = self.line[1].variant(self.variant.grade, self.variant.colour) if is_hasty else self.variant
        yield from visitor.open_order(self.shop, self.order)
        yield from visitor.search(self.line[0], self.line[0].sheet)
        for _ in range(self.line.index(variant.product)):
            yield from visitor.click("#successor")
        for shop in content().shops:
            yield from visitor.look_up(variant, shop)
        sellers = [shop for shop in content().shops if variant.offers[shop.key].is_new_in_stock]
        yield self.report([match_of(variant, self.world.kind.unlisted, sellers)])
