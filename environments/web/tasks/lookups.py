"""Research tasks about configurations that the briefing names, or that an old order leads to."""

from ..accounts import LineItem
from ..catalogue import retail_price
from ..content import content
from ..solver import Actions, WebSolver
from .base import WebTask, bullets, match_of


class PriceCheck(WebTask):
    """Report one configuration's price and one of its attributes."""

    def set_up(self) -> None:
        self.variant, self.fact = self.other_variant(*self.world.pick(1)), self.rng.choice(self.world.kind.unlisted)
        offer = self.variant.offers[self.shop.key]
        offer.cached = retail_price(self.rng, offer.price * 0.6)
        self.add_withdrawn_sheet(self.variant.product)
        question = self.say("price-check", variant=self.variant.name, fact=self.fact.name)
        self.ask(question, 1, 1, [self.fact], [match_of(self.variant, [self.fact], [self.shop])])

    def play(self, solver: WebSolver, is_hasty: bool) -> Actions:
        """Look up both. A hasty play keeps the configuration that the link leads to."""
        product = self.variant.product
        variant = product.variants[0] if is_hasty else self.variant
        yield from solver.search(product, product.sheet)
        yield from solver.look_up(variant, self.shop)
        yield self.report([match_of(variant, [self.fact], [self.shop])])


class BestPrice(WebTask):
    """Find the shop with the lowest total for each of several configurations."""

    def set_up(self) -> None:
        self.variants = [self.other_variant(product) for product in self.world.pick(self.initial.configurations)]
        self.fact, matches = self.rng.choice(self.world.kind.unlisted), []
        self.decoy_shops = []
        for variant in self.variants:
            best, stale = self.set_up_cheapest(variant)
            self.add_withdrawn_sheet(variant.product)
            self.decoy_shops.append(stale)
            matches.append(match_of(variant, [self.fact], [best]))
        question = self.say("best-price", variants=bullets(each.name for each in self.variants), fact=self.fact.name)
        self.ask(question, len(matches), 1, [self.fact], matches)

    def play(self, solver: WebSolver, is_hasty: bool) -> Actions:
        """Compare the shops. A hasty play takes the lowest price in the search snippets, and opens no sheet."""
        if is_hasty:
            pairs = list(zip(self.variants, self.decoy_shops, strict=True))
            for variant, shop in pairs:
                yield from solver.go(variant.page(shop))
            yield self.report(match_of(variant, [self.fact], [shop]) for variant, shop in pairs)
            return
        for variant in self.variants:
            yield from solver.search(variant.product, variant.product.sheet)
            for shop in content().shops:
                yield from solver.look_up(variant, shop)
        yield self.report(self.wanted.matches)


class Successor(WebTask):
    """Find the current replacement for an old purchase, and two shops that sell it."""

    def set_up(self) -> None:
        rng, kind = self.rng, self.world.kind
        *self.line, other, others_successor = self.world.pick(5)
        owned, other.successor = self.other_variant(self.line[0]), others_successor
        for older, newer in zip(self.line, self.line[1:], strict=False):
            older.successor = newer
            newer.draw_variants(rng, newer.variants[2].offers[self.shop.key].price, older.colours, content().shops)
            self.add_withdrawn_sheet(newer)
            for offer in newer.variant(owned.grade, owned.colour).offers.values():
                offer.stock, offer.is_refurbished = "In stock", False
        days_ago = rng.randint(110, 190)
        self.order = self.account.add_past_order(days_ago, [LineItem(owned)])
        self.account.add_past_order(days_ago - rng.randint(35, 60), [LineItem(self.other_variant(other))])
        self.variant = self.line[-1].variant(owned.grade, owned.colour)
        disqualified, *sellers = rng.sample(content().shops, 3)
        self.disqualify(self.variant.offers[disqualified.key])
        month = f"{self.order.placed:%B %Y}"
        question = self.say("successor", noun=kind.noun, month=month, option=kind.option.lower())
        self.ask(question, 1, 2, kind.unlisted, [match_of(self.variant, kind.unlisted, sellers)])

    def play(self, solver: WebSolver, is_hasty: bool) -> Actions:
        """Follow the chain of replacements. A hasty play stops at the first one."""
        variant = self.line[1].variant(self.variant.grade, self.variant.colour) if is_hasty else self.variant
        yield from solver.open_order(self.shop, self.order)
        yield from solver.search(self.line[0], self.line[0].sheet)
        for _ in range(self.line.index(variant.product)):
            yield from solver.click("#successor")
        for shop in content().shops:
            yield from solver.look_up(variant, shop)
        sellers = [shop for shop in content().shops if variant.offers[shop.key].is_new_in_stock]
        yield self.report([match_of(variant, self.world.kind.unlisted, sellers)])
