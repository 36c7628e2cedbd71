"""The search page. Its index is old: prices in snippets are those of the lists, and all is said to be in stock."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

from ..._shared.browser import Request, Response
from ..catalogue import Product
from ..content import MAKERS, content, money
from .routes import Paged, Site, render, route, words


@dataclass(frozen=True)
class Result:
    url: str
    title: str
    snippet: str
    words: set[str]
    vagueness: int = 0
    """Among equal matches the lowest comes first."""


class Search(Site):
    @route("GET /")
    def home(self, request: Request) -> Response:
        return Response(render("search/home", request))

    @route("GET /search")
    def results(self, request: Request) -> Response:
        asked = words(request.query.get("q", ""))
        scored = [(len(asked & each.words), each) for each in self._index]
        least = max(1, max(score for score, _ in scored) - (len(asked) > 2))
        ranked = sorted((pair for pair in scored if pair[0] >= least), key=lambda pair: (-pair[0], pair[1].vagueness))
        return Response(render("search/results", request, paged=Paged.of([each for _, each in ranked], request, 8)))

    @cached_property
    def _index(self) -> list[Result]:
        shared, lists = content(), []
        sites = [(shop.host, shop.name, shop.motto) for shop in shared.shops]
        for host, name, motto in [*sites, (MAKERS, "Makers' Register", "Specification sheets from the makers")]:
            lists.append(Result(host, name, motto, words(f"{name} {host}")))
            for kind in shared.kinds:
                title = f"{kind.slug.title()} | {name}"
                lists.append(Result(f"{host}/c/{kind.slug}", title, motto, words(f"{title} {kind.noun}"), 1))
        recalls = "Recalls and safety notices | Makers' Register"
        about = " ".join(f"{notice.product.name} recall notice" for notice in self.world.notices)
        lists.append(Result(f"{MAKERS}/notices", recalls, "All notices, by date.", words(f"{recalls} {about}"), 99))
        return [*lists, *(result for product in self.world.catalogue.products for result in _results(product))]


def _results(product: Product) -> Iterator[Result]:
    kind, name = product.kind, product.name
    known = words(" ".join([name, kind.slug, kind.noun, *(each.part for each in product.variants)]))
    vagueness, sheet = 2 + len(name.split()), known | {"specification", "specifications", "specs", "sheet", "makers"}
    if former := product.former:
        snippet = ", ".join(f"{fact.name} {fact.written(former[fact.name])}" for fact in kind.facts)
        yield Result(
            f"{MAKERS}/archive/{product.slug}", f"{name} specifications", f"{name}: {snippet}.", sheet, vagueness
        )
    for shop in filter(product.is_sold_by, content().shops):
        snippet = f"From {money(product.lowest(shop))}. In stock. Rated {product.stars} of 5. {shop.motto}."
        page = product.variants[0].page(shop)
        yield Result(page, f"Buy {name} | {shop.name}", snippet, known | words(f"{shop.name} buy price"), vagueness)
    snippet = f"The maker's sheet for this {kind.noun}, with its configurations and part numbers."
    yield Result(product.sheet, f"{name} | Makers' Register", snippet, sheet, vagueness)
