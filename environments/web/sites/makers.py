"""The makers' site, with every product's specification sheet, withdrawn sheets and recall notices."""

from ..._shared.browser import HttpRequest, HttpResponse
from ..content import content
from .routes import Paged, Website, keywords, render, route

PER_PAGE = 10


class Makers(Website):
    """The makers' site. It sells nothing."""

    @route("GET /")
    def home(self, request: HttpRequest) -> HttpResponse:
        """Show the home page."""
        return HttpResponse(render("makers/home", request))

    @route("GET /(?:c/(.+)|search)")
    def models(self, request: HttpRequest, slug: str | None) -> HttpResponse | None:
        """Show one page of the products in a category, or of those that match a search."""
        kind = next((each for each in content().kinds if each.slug == slug), None)
        if slug and not kind:
            return None
        asked, order = keywords(request.query.get("q", "")), request.query.get("sort", "")
        products = [
            product
            for product in (self.world.catalogue.of(kind) if kind else self.world.catalogue.products)
            if asked <= keywords(" ".join([product.name, product.kind.slug, *(each.part for each in product.variants)]))
        ]
        is_listed = kind is not None and order in [fact.name for fact in kind.listed]
        products.sort(key=lambda product: (product.ranks[order] if is_listed else 0, product.name))
        return HttpResponse(render("makers/models", request, kind=kind, paged=Paged.of(products, request, PER_PAGE)))

    @route("GET /(sheets|archive)/(.+)")
    def sheet(self, request: HttpRequest, folder: str, slug: str) -> HttpResponse | None:
        """Show a product's current sheet, or its withdrawn one."""
        product, is_current = self.world.catalogue.by_slug.get(slug), folder == "sheets"
        if not product or not (ranks := product.ranks if is_current else product.former):
            return None
        if is_current:
            self.world.record_opened(product.sheet)
        return HttpResponse(render("makers/sheet", request, product=product, ranks=ranks, is_current=is_current))

    @route("GET /notices")
    def notices(self, request: HttpRequest) -> HttpResponse:
        """List the recall notices, newest first."""
        notices = sorted(self.world.notices, key=lambda notice: notice.issued, reverse=True)
        return HttpResponse(render("makers/notices", request, notices=notices))

    @route(r"GET /notices/(\d+)")
    def notice(self, request: HttpRequest, number: str) -> HttpResponse | None:
        """Show one recall notice."""
        if not (notice := next((each for each in self.world.notices if str(each.number) == number), None)):
            return None
        same = (each for each in self.world.notices if each.product is notice.product)
        latest = max(same, key=lambda each: each.issued)
        return HttpResponse(render("makers/notice", request, notice=notice, latest=latest))
