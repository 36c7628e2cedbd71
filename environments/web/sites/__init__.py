"""The websites of a case."""

from ..._shared.browser import HttpRequest, HttpResponse
from ..content import MAKERS, SEARCH
from ..generation import WebWorld
from .checkout import Checkout
from .customer import Customer
from .makers import Makers
from .routes import Website, render
from .search import SearchSite
from .storefront import Storefront


class Sites:
    """All the websites of one world, by host."""

    def __init__(self, world: WebWorld) -> None:
        self.hosts: dict[str, list[Website]] = {SEARCH: [SearchSite(world)], MAKERS: [Makers(world)]}
        for account in world.accounts.values():
            self.hosts[account.shop.host] = [part(world, account) for part in (Storefront, Checkout, Customer)]
        self.hosts |= {f"www.{host}": [] for host in self.hosts}

    def serve(self, request: HttpRequest) -> HttpResponse:
        """Pass a request to its host's sites, and return their response or a 404 page."""
        if request.host.startswith("www."):
            return HttpResponse.redirect(request.url.replace("www.", "", 1))
        answers = (site.answer(request) for site in self.hosts[request.host])
        return next(filter(None, answers), None) or HttpResponse(render("missing", request), status=404)
