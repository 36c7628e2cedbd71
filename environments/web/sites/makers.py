"""The makers' site: every product's sheet, withdrawn sheets, and recalls. It sells nothing."""

from ..._shared.browser import Request, Response
from ..content import content
from .routes import Paged, Site, render, route, words

PER_PAGE = 10


class Makers(Site):
    @route("GET /")
    def home(self, request: Request) -> Response:
        return Response(render("makers/home", request))

    @route("GET /(?:c/(.+)|search)")
    def models(self, request: Request, slug: str | None) -> Response | None:
        kind = next((each for each in content().kinds if each.slug == slug), None)
        if slug and not kind:
            return None
        asked, order = words(request.query.get("q", "")), request.query.get("sort", "")
        products = [
            product
            for product in (self.world.catalogue.of(kind) if kind else self.world.catalogue.products)
            if asked <= words(" ".join([product.name, product.kind.slug, *(each.part for each in product.variants)]))
        ]
        is_listed = kind is not None and order in [fact.name for fact in kind.listed]
        products.sort(key=lambda product: (product.ranks[order] if is_listed else 0, product.name))
        return Response(render("makers/models", request, kind=kind, paged=Paged.of(products, request, PER_PAGE)))

    @route("GET /(sheets|archive)/(.+)")
    def sheet(self, request: Request, folder: str, slug: str) -> Response | None:
        product, is_current = self.world.catalogue.by_slug.get(slug), folder == "sheets"
        if not product or not (ranks := product.ranks if is_current else product.former):
            return None
        if is_current:
            self.world.note(product.sheet)
        return Response(render("makers/sheet", request, product=product, ranks=ranks, is_current=is_current))

    @route("GET /notices")
    def notices(self, request: Request) -> Response:
        notices = sorted(self.world.notices, key=lambda notice: notice.issued, reverse=True)
        return Response(render("makers/notices", request, notices=notices))

    @route(r"GET /notices/(\d+)")
    def notice(self, request: Request, number: str) -> Response | None:
        if not (notice := next((each for each in self.world.notices if str(each.number) == number), None)):
            return None
        same = (each for each in self.world.notices if each.product is notice.product)
        latest = max(same, key=lambda each: each.issued)
        return Response(render("makers/notice", request, notice=notice, latest=latest))
