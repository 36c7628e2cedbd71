"""A shop's product lists and purchase pages."""

from collections.abc import Callable

from ..._shared.browser import HttpRequest, HttpResponse
from ..catalogue import Product
from ..content import ProductKind, content
from .routes import Paged, ShopSite, keywords, parse_int, route

_Choices = list[tuple[str, str]]
_SORTS = [("", "Featured"), ("low", "Price, low to high"), ("high", "Price, high to low"), ("stars", "Best rated")]


class Storefront(ShopSite):
    """The pages of a shop on which the customer browses."""

    @route("GET /")
    def home(self, request: HttpRequest) -> HttpResponse:
        """Show the home page."""
        return self.show("home", request, featured=self._sold()[:4])

    @route("GET /offers")
    def offers(self, request: HttpRequest) -> HttpResponse:
        """Show the vouchers."""
        return self.show("offers", request)

    @route("POST /greeting")
    def greeting(self, request: HttpRequest) -> HttpResponse:
        """Record the answer to the newsletter pop-up."""
        self.account.is_greeted = True
        self.account.has_newsletter |= request.body == b"yes"
        return HttpResponse.json(None)

    @route("GET /(?:c/(.+)|search)")
    def listing(self, request: HttpRequest, slug: str | None) -> HttpResponse | None:
        """Show one page of a category or of search results, filtered and sorted."""
        kind = next((each for each in content().kinds if each.slug == slug), None)
        if slug and not kind:
            return None
        query = request.query
        products = [each for each in self._sold() if kind in (None, each.kind) and self._matches_query(each, query)]
        keys: dict[str, Callable[[Product], float]] = {
            "low": lambda product: product.lowest(self.shop),
            "high": lambda product: -product.lowest(self.shop),
            "stars": lambda product: -product.stars,
        }
        products.sort(key=keys.get(query.get("sort", ""), lambda product: 0))
        paged = Paged.of(products, request, self.shop.per_page)
        return self.show("listing", request, kind=kind, paged=paged, filters=self._filters(kind))

    @route("GET /(p|goods|item)/([^/]+)(?:/([^/]+))?")
    def purchase_page(self, request: HttpRequest, folder: str, model: str, slug: str | None) -> HttpResponse | None:
        """Show a configuration's purchase page. A path without a configuration redirects to the first one."""
        product = self.world.catalogue.by_slug.get(model)
        if folder != self.shop.goods or not product or not product.is_sold_by(self.shop):
            return None
        if slug is None:
            return HttpResponse.redirect(product.variants[0].path(self.shop))
        if not (variant := next((each for each in product.variants if each.slug == slug), None)):
            return None
        self.world.record_opened(variant.page(self.shop))
        related = [each for each in self.world.catalogue.siblings(product) if each.is_sold_by(self.shop)]
        offer = variant.offers[self.shop.key]
        return self.show("product", request, product=product, variant=variant, offer=offer, related=related)

    def _sold(self) -> list[Product]:
        sold = [product for product in self.world.catalogue.products if product.is_sold_by(self.shop)]
        return sorted(sold, key=lambda product: product.number * (self.shop.per_page * 37 + 1) % 997)

    def _matches_query(self, product: Product, query: dict[str, str]) -> bool:
        kind = product.kind
        if asked := keywords(query.get("q", "")):
            options = (f"{each.part} {each.grade} {each.colour} {each.slug}" for each in product.variants)
            if not asked <= keywords(" ".join([product.name, kind.slug, kind.noun, *options])):
                return False
        return (
            query.get("maker", product.maker) == product.maker
            and query.get("colour", product.colours[0]) in product.colours
            and product.lowest(self.shop) <= parse_int(query.get("under"), 10**6) * 100
            and all(product.ranks[fact.name] <= parse_int(query.get(fact.name), fact.ranks) for fact in kind.listed)
        )

    def _filters(self, kind: ProductKind | None) -> list[tuple[str, str, _Choices]]:
        """Return the name, label and choices of each filter."""
        filters = [("sort", "Sort", _SORTS)]
        if kind is None:
            return filters
        anything = [("", "Any")]
        for fact in kind.listed:
            marks = (fact.ranks * share // 5 for share in (1, 2, 3))
            choices = [(str(rank), f"{fact.bound.capitalize()} {fact.written(rank)}") for rank in marks]
            filters.append((fact.name, fact.name.capitalize(), anything + choices))
        prices = (kind.price * share // 100 * 10 for share in (6, 8, 10))
        makers = sorted({product.maker for product in self.world.catalogue.of(kind)})
        return [
            *filters,
            ("under", "Price", anything + [(str(price), f"Up to ${price}") for price in prices]),
            ("colour", "Colour", anything + [(colour, colour) for colour in content().colours]),
            ("maker", "Maker", anything + [(maker, maker) for maker in makers]),
        ]
