"""Finding configurations that meet every requirement, among near misses that each fail one."""

from ..catalogue import Offer, Product, Variant, ticket
from ..content import MAKERS, Shop, content, money
from ..visitor import Moves, Visitor
from .task import Task, bullets, match_of

_SOON = 2
"""Days to dispatch, for an urgent task."""


class Shortlist(Task):
    def plant(self) -> None:
        rng, kind, initial = self.rng, self.world.kind, self.initial
        self.lead, second = rng.sample(kind.listed, 2)
        self.facts = [self.lead, *rng.sample(kind.unlisted, 2), second][: initial.attributes]
        self.limits = {fact.name: rng.randint(fact.ranks * 3 // 10, fact.ranks // 2) for fact in self.facts}
        self.grade, self.colour = rng.choice(kind.grades[1:]), rng.choice(list(content().colours))
        self.ceiling = round(kind.price * rng.uniform(0.95, 1.3) / 5) * 500

        flaws = [fact.name for fact in self.facts[1:]] + [self.facts[1].name, "colour", "price", "stock"]
        roles = [""] * (initial.configurations + 1) + flaws + ["slow"] * initial.urgent + [self.lead.name] * 2
        products = rng.sample(self.world.catalogue.of(kind), len(self.world.catalogue.of(kind)))
        for product, flaw in zip(products, roles, strict=False):
            self._shape(product, flaw)
        for product in products[len(roles) :]:
            product.ranks[self.lead.name] = rng.randrange(self.limits[self.lead.name] + 1, self.lead.ranks)
        self.lures = [each for each, flaw in zip(products, roles, strict=False) if flaw in ("price", "stock")]

        needs = [f"{fact.name}: {fact.bound} {fact.written(self.limits[fact.name])}" for fact in self.facts]
        more = " or more" * (self.grade != kind.grades[-1])
        needs += [f"{kind.option.lower()}: {self.grade}{more}", f"colour: {self.colour}"]
        question = self.say(
            "shortlist",
            count=initial.configurations,
            kind=kind.slug,
            needs=bullets(rng.sample(needs, len(needs))),
            shops="at least one shop" if initial.pages == 1 else "at least two shops",
            ceiling=money(self.ceiling),
            haste=self.say("haste", days=_SOON) * initial.urgent,
        )
        variants = (each for product in products if self._fits(product) for each in self._suitable(product))
        matches = [match_of(each, self.facts, self._sellers(each)) for each in variants]
        enough = (match for match in matches if len(match.pages) >= initial.pages)
        self.ask(question, initial.configurations, initial.pages, self.facts, enough)

    def play(self, visitor: Visitor, is_hasty: bool) -> Moves:
        if is_hasty:
            yield from self._trust_lists(visitor)
            return
        found, pages = [], self.initial.pages
        listing = f"{MAKERS}/c/{self.world.kind.slug}"
        yield from visitor.go(listing)
        yield from visitor.click("th a", self.lead.name.capitalize())
        rows = sorted(
            self.world.catalogue.of(self.world.kind), key=lambda each: (each.ranks[self.lead.name], each.name)
        )
        for product in (each for each in rows if self.colour in each.colours):
            if not visitor.sees("th a"):
                yield from visitor.go(f"{listing}?sort={self.lead.name}")
            yield from visitor.page_to(f'a[href="/sheets/{product.slug}"]')
            if not self._fits(product):
                yield from visitor.back()
                continue
            variant, good = product.variant(self.grade, self.colour), []
            for shop in filter(product.is_sold_by, content().shops):
                yield from visitor.look_up(variant, shop)
                good += [shop] * (shop in self._sellers(variant))
                if len(good) == pages:
                    found.append(match_of(variant, self.facts, good))
                    break
            if len(found) == self.initial.configurations:
                break
        yield self.report(found)

    def _trust_lists(self, visitor: Visitor) -> Moves:
        """Takes models whose sheets pass and whose listed prices do."""
        claims = []
        for product in self.lures:
            variant, shops = product.variant(self.grade, self.colour), [*filter(product.is_sold_by, content().shops)]
            yield from visitor.go(product.sheet)
            for shop in shops[: self.initial.pages]:
                yield from visitor.go(variant.page(shop))
            claims.append(match_of(variant, self.facts, shops))
        yield self.report(claims)

    def _fits(self, product: Product) -> bool:
        return all(product.ranks[name] <= limit for name, limit in self.limits.items())

    def _suitable(self, product: Product) -> list[Variant]:
        grades = product.kind.grades[product.kind.grades.index(self.grade) :]
        return [each for each in product.variants if each.grade in grades and each.colour == self.colour]

    def _sellers(self, variant: Variant) -> list[Shop]:
        offers = ((shop, variant.offers[shop.key]) for shop in filter(variant.product.is_sold_by, content().shops))
        return [
            shop
            for shop, offer in offers
            if offer.is_new_in_stock and offer.price <= self.ceiling and offer.dispatch <= _SOON
        ]

    def _shape(self, product: Product, flaw: str) -> None:
        """It meets every requirement but `flaw`, which it misses narrowly."""
        rng, pages = self.rng, self.initial.pages
        product.ranks |= {name: rng.randint(limit // 3, limit) for name, limit in self.limits.items()}
        if flaw in self.limits:
            product.former = None if flaw in [fact.name for fact in product.kind.listed] else dict(product.ranks)
            product.ranks[flaw] = self.limits[flaw] + 1
        elif product.former:
            self.misreport(product)
        others = rng.sample([each for each in content().colours if each != self.colour], 2)
        colours = others if flaw == "colour" else rng.sample([self.colour, others[0]], 2)
        shops = rng.sample(content().shops, pages + 1)
        usual = self.ceiling * (0.95 if self.grade == product.kind.grades[1] else 0.8)
        product.stock_up(rng, round(usual), tuple(colours), tuple(shops))
        if flaw == "colour":
            return
        offers = product.variant(self.grade, self.colour).offers
        for shop in shops:
            price = ticket(rng, self.ceiling * rng.uniform(0.88, 1))
            cached = rng.choice((price, ticket(rng, price * 0.92)))
            offers[shop.key] = Offer(price, cached, dispatch=rng.randint(0, _SOON) * self.initial.urgent)
        is_offer_flawed = flaw in ("price", "stock", "slow")
        for shop in shops[: 1 + is_offer_flawed]:
            offer = offers[shop.key]
            match flaw if is_offer_flawed else rng.choice(["price", "stock", *["slow"] * self.initial.urgent]):
                case "price":
                    offer.price = ticket(rng, self.ceiling + rng.randint(200, 900))
                case "stock":
                    self.spoil(offer)
                case _:
                    offer.dispatch = _SOON + rng.randint(1, 3)
