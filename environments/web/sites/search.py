"""The search page.

Its index is out of date: snippets give the prices that the shops' lists do, and say that everything is in stock.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ..._shared.browser import HttpRequest, HttpResponse
from ..catalogue import Product
from ..content import MAKERS, content, money
from .routes import Paged, Website, keywords, render, route


@dataclass(frozen=True)
class SearchResult:
    """One page in the search index."""

    url: str
    title: str
    snippet: str
    keywords: set[str]
    vagueness: int = 0
    """The order among results that match equally well. The lowest comes first."""


class SearchSite(Website):
    """The search site."""

    @route("GET /")
    def home(self, request: HttpRequest) -> HttpResponse:
        """Show the search box."""
        return HttpResponse(render("search/home", request))

    @route("GET /search")
    def results(self, request: HttpRequest) -> HttpResponse:
        """Show one page of the results that match the most words of the query."""
        asked = keywords(request.query.get("q", ""))
        scored = [(len(asked & each.keywords), each) for each in self._index]
        may_miss = 1 if len(asked) > 2 else 0
        least = max(1, max(score for score, _ in scored) - may_miss)
        ranked = sorted((pair for pair in scored if pair[0] >= least), key=lambda pair: (-pair[0], pair[1].vagueness))
        return HttpResponse(render("search/results", request, paged=Paged.of([each for _, each in ranked], request, 8)))

    @cached_property
    def _index(self) -> list[SearchResult]:
        shared, lists = content(), []
        sites = [(shop.host, shop.name, shop.motto) for shop in shared.shops]
        for host, name, motto in [*sites, (MAKERS, "Makers' Register", "Specification sheets from the makers")]:
            lists.append(SearchResult(host, name, motto, keywords(f"{name} {host}")))
            for kind in shared.kinds:
                title = f"{kind.slug.title()} | {name}"
                lists.append(SearchResult(f"{host}/c/{kind.slug}", title, motto, keywords(f"{title} {kind.noun}"), 1))
        recalls = "Recalls and safety notices | Makers' Register"
        about = " ".join(f"{notice.product.name} recall notice" for notice in self.world.notices)
        lists.append(
            SearchResult(f"{MAKERS}/notices", recalls, "All notices, by date.", keywords(f"{recalls} {about}"), 99)
        )
        return [*lists, *(result for product in self.world.catalogue.products for result in _results(product))]


def _results(product: Product) -> Iterator[SearchResult]:
    kind, name = product.kind, product.name
    known = keywords(" ".join([name, kind.slug, kind.noun, *(each.part for each in product.variants)]))
    vagueness, sheet = 2 + len(name.split()), known | {"specification", "specifications", "specs", "sheet", "makers"}
    if former := product.former:
        snippet = ", ".join(f"{fact.name} {fact.written(former[fact.name])}" for fact in kind.facts)
        yield SearchResult(
            f"{MAKERS}/archive/{product.slug}", f"{name} specifications", f"{name}: {snippet}.", sheet, vagueness
        )
    for shop in filter(product.is_sold_by, content().shops):
        snippet = f"From {money(product.lowest(shop))}. In stock. Rated {product.stars} of 5. {shop.motto}."
        page = product.variants[0].page(shop)
        yield SearchResult(
            page, f"Buy {name} | {shop.name}", snippet, known | keywords(f"{shop.name} buy price"), vagueness
        )
    snippet = f"The maker's sheet for this {kind.noun}, with its configurations and part numbers."
    yield SearchResult(product.sheet, f"{name} | Makers' Register", snippet, sheet, vagueness)
