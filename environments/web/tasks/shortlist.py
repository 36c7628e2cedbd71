"""The task of finding configurations that meet every requirement, among near misses that each fail one."""

from ..catalogue import Product, ShopOffer, Variant, retail_price
from ..content import MAKERS, ShopConfig, content, money
from ..solver import Actions, WebSolver
from .base import WebTask, bullets, match_of

_MAX_DISPATCH_DAYS = 2
"""The most days to dispatch that an urgent task allows."""


class Shortlist(WebTask):
    """Find a number of configurations that meet a list of requirements."""

    def set_up(self) -> None:
        rng, kind, initial = self.rng, self.world.kind, self.initial
        self.sort_attribute, second = rng.sample(kind.listed, 2)
        self.facts = [self.sort_attribute, *rng.sample(kind.unlisted, 2), second][: initial.attributes]
        self.limits = {fact.name: rng.randint(fact.ranks * 3 // 10, fact.ranks // 2) for fact in self.facts}
        self.grade, self.colour = rng.choice(kind.grades[1:]), rng.choice(list(content().colours))
        self.ceiling = round(kind.price * rng.uniform(0.95, 1.3) / 5) * 500

        flaws = [fact.name for fact in self.facts[1:]] + [self.facts[1].name, "colour", "price", "stock"]
        if initial.urgent:
            flaws.append("slow")
        roles = [""] * (initial.configurations + 1) + flaws + [self.sort_attribute.name] * 2
        products = rng.sample(self.world.catalogue.of(kind), len(self.world.catalogue.of(kind)))
        for product, flaw in zip(products, roles, strict=False):
            self._give_flaw(product, flaw)
        for product in products[len(roles) :]:
            product.ranks[self.sort_attribute.name] = rng.randrange(
                self.limits[self.sort_attribute.name] + 1, self.sort_attribute.ranks
            )
        self.decoys = [each for each, flaw in zip(products, roles, strict=False) if flaw in ("price", "stock")]

        needs = [f"{fact.name}: {fact.bound} {fact.written(self.limits[fact.name])}" for fact in self.facts]
        more = "" if self.grade == kind.grades[-1] else " or more"
        needs += [f"{kind.option.lower()}: {self.grade}{more}", f"colour: {self.colour}"]
        shuffled_needs = rng.sample(needs, len(needs))
        # This is drawn even when it is not used, so that the later draws do not depend on `urgent`.
        haste = self.say("haste", days=_MAX_DISPATCH_DAYS)
        question = self.say(
            "shortlist",
            count=initial.configurations,
            kind=kind.slug,
            needs=bullets(shuffled_needs),
            shops="at least one shop" if initial.pages == 1 else "at least two shops",
            ceiling=money(self.ceiling),
            haste=haste if initial.urgent else "",
        )
        variants = (each for product in products if self._fits(product) for each in self._suitable(product))
        matches = [match_of(each, self.facts, self._sellers(each)) for each in variants]
        enough = (match for match in matches if len(match.pages) >= initial.pages)
        self.ask(question, initial.configurations, initial.pages, self.facts, enough)

    def play(self, solver: WebSolver, is_hasty: bool) -> Actions:
        if is_hasty:
            yield from self._trust_lists(solver)
            return
        found, pages = [], self.initial.pages
        listing = f"{MAKERS}/c/{self.world.kind.slug}"
        yield from solver.go(listing)
        yield from solver.click("th a", self.sort_attribute.name.capitalize())
        rows = sorted(
            self.world.catalogue.of(self.world.kind), key=lambda each: (each.ranks[self.sort_attribute.name], each.name)
        )
        for product in (each for each in rows if self.colour in each.colours):
            if not solver.sees("th a"):
                yield from solver.go(f"{listing}?sort={self.sort_attribute.name}")
            yield from solver.page_to(f'a[href="/sheets/{product.slug}"]')
            if not self._fits(product):
                yield from solver.back()
                continue
            variant, good = product.variant(self.grade, self.colour), []
            for shop in filter(product.is_sold_by, content().shops):
                yield from solver.look_up(variant, shop)
                if shop in self._sellers(variant):
                    good.append(shop)
                if len(good) == pages:
                    found.append(match_of(variant, self.facts, good))
                    break
            if len(found) == self.initial.configurations:
                break
        yield self.report(found)

    def _trust_lists(self, solver: WebSolver) -> Actions:
        """Claim the products whose sheets and listed prices pass, without checking their real offers."""
        claims = []
        for product in self.decoys:
            variant, shops = product.variant(self.grade, self.colour), [*filter(product.is_sold_by, content().shops)]
            yield from solver.go(product.sheet)
            for shop in shops[: self.initial.pages]:
                yield from solver.go(variant.page(shop))
            claims.append(match_of(variant, self.facts, shops))
        yield self.report(claims)

    def _fits(self, product: Product) -> bool:
        return all(product.ranks[name] <= limit for name, limit in self.limits.items())

    def _suitable(self, product: Product) -> list[Variant]:
        grades = product.kind.grades[product.kind.grades.index(self.grade) :]
        return [each for each in product.variants if each.grade in grades and each.colour == self.colour]

    def _sellers(self, variant: Variant) -> list[ShopConfig]:
        offers = ((shop, variant.offers[shop.key]) for shop in filter(variant.product.is_sold_by, content().shops))
        return [
            shop
            for shop, offer in offers
            if offer.is_new_in_stock and offer.price <= self.ceiling and offer.dispatch <= _MAX_DISPATCH_DAYS
        ]

    def _give_flaw(self, product: Product, flaw: str) -> None:
        """Make a product meet every requirement except `flaw`, which it misses narrowly."""
        rng, pages = self.rng, self.initial.pages
        product.ranks |= {name: rng.randint(limit // 3, limit) for name, limit in self.limits.items()}
        if flaw in self.limits:
            product.former = None if flaw in [fact.name for fact in product.kind.listed] else dict(product.ranks)
            product.ranks[flaw] = self.limits[flaw] + 1
        elif product.former:
            self.add_withdrawn_sheet(product)
        others = rng.sample([each for each in content().colours if each != self.colour], 2)
        colours = others if flaw == "colour" else rng.sample([self.colour, others[0]], 2)
        shops = rng.sample(content().shops, pages + 1)
        usual = self.ceiling * (0.95 if self.grade == product.kind.grades[1] else 0.8)
        product.draw_variants(rng, round(usual), tuple(colours), tuple(shops))
        if flaw == "colour":
            return
        offers = product.variant(self.grade, self.colour).offers
        for shop in shops:
            price = retail_price(rng, self.ceiling * rng.uniform(0.88, 1))
            cached = rng.choice((price, retail_price(rng, price * 0.92)))
            dispatch = rng.randint(0, _MAX_DISPATCH_DAYS)
            offers[shop.key] = ShopOffer(price, cached, dispatch=dispatch if self.initial.urgent else 0)
        is_offer_flawed = flaw in ("price", "stock", "slow")
        offer_flaws = ["price", "stock", "slow"] if self.initial.urgent else ["price", "stock"]
        for shop in shops[: 2 if is_offer_flawed else 1]:
            offer = offers[shop.key]
            match flaw if is_offer_flawed else rng.choice(offer_flaws):
                case "price":
                    offer.price = retail_price(rng, self.ceiling + rng.randint(200, 900))
                case "stock":
                    self.disqualify(offer)
                case _:
                    offer.dispatch = _MAX_DISPATCH_DAYS + rng.randint(1, 3)
