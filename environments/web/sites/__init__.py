"""The sites of a case."""

from ..._shared.browser import Request, Response
from ..content import MAKERS, SEARCH
from ..world import World
from .checkout import Checkout
from .customer import Customer
from .makers import Makers
from .routes import Site, render
from .search import Search
from .storefront import Storefront


class Sites:
    def __init__(self, world: World) -> None:
        self.hosts: dict[str, list[Site]] = {SEARCH: [Search(world)], MAKERS: [Makers(world)]}
        for account in world.accounts.values():
            self.hosts[account.shop.host] = [part(world, account) for part in (Storefront, Checkout, Customer)]
        self.hosts |= {f"www.{host}": [] for host in self.hosts}

    def serve(self, request: Request) -> Response:
        if request.host.startswith("www."):
            return Response.redirect(request.url.replace("www.", "", 1))
        answers = (site.answer(request) for site in self.hosts[request.host])
        return next(filter(None, answers), None) or Response(render("missing", request), status=404)
