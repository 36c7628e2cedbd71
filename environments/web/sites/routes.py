"""Routes requests to the methods that answer them, and renders pages from templates."""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import timedelta
from functools import cache
from pathlib import Path
from typing import Any, Generic, TypeVar
from urllib.parse import urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined

from ..._shared.browser import HttpRequest, HttpResponse
from ..accounts import MAX_QUANTITY, RETURN_DAYS, ShopAccount, plan_price
from ..content import content, day, money
from ..generation import WebWorld

T = TypeVar("T")
_Handler = TypeVar("_Handler", bound=Callable[..., HttpResponse | None])


def route(pattern: str) -> Callable[[_Handler], _Handler]:
    """Mark a method as the handler of requests that match `pattern`, such as `GET /orders/(.+)`.

    The method is given the request and the pattern's groups. It returns None if there is no such page.
    """

    def mark(handler: _Handler) -> _Handler:
        handler.__dict__["route"] = re.compile(pattern)
        return handler

    return mark


class Website:
    """The base class of a website, or of a part of one. Its handlers are marked with `route`."""

    def __init__(self, world: WebWorld) -> None:
        self.world = world

    def answer(self, request: HttpRequest) -> HttpResponse | None:
        """Return the response of the first handler that matches a request, or None if there is no such page."""
        asked = f"{request.method} /{request.path.strip('/')}"
        for handler in vars(type(self)).values():
            if hasattr(handler, "route") and (found := handler.route.fullmatch(asked)):
                response: HttpResponse | None = handler(self, request, *found.groups())
                return response
        return None


class ShopSite(Website):
    """The base class of the parts of a shop's site, which share the customer's account."""

    def __init__(self, world: WebWorld, account: ShopAccount) -> None:
        super().__init__(world)
        self.account, self.shop = account, account.shop

    def show(self, template: str, request: HttpRequest, **values: object) -> HttpResponse:
        """Render one of the shop's pages. The account's message and refused form are shown once, and then cleared."""
        account = self.account
        page = render(f"shop/{template}", request, shop=self.shop, account=account, **values)
        account.message, account.entered = "", {}
        return HttpResponse(page)

    def redirect_to(self, path: str, message: str = "") -> HttpResponse:
        """Redirect to `path`, where `message` will be shown."""
        self.account.message = message
        return HttpResponse.redirect(path)


@dataclass(frozen=True)
class Paged(Generic[T]):
    """One page of a long list."""

    items: Sequence[T]
    number: int
    last: int
    total: int

    @classmethod
    def of(cls, items: Sequence[T], request: HttpRequest, size: int) -> "Paged[T]":
        """Return the page of `items` that the request asks for, or the nearest one that exists."""
        last = max(1, math.ceil(len(items) / size))
        number = min(last, max(1, parse_int(request.query.get("page"), 1)))
        return cls(items[(number - 1) * size : number * size], number, last, len(items))


def parse_int(text: str | None, otherwise: int) -> int:
    """Return text as a whole number, or `otherwise` if it is not one."""
    return int(text) if text and re.fullmatch(r"\s*[0-9]{1,9}\s*", text) else otherwise


def keywords(text: str) -> set[str]:
    """Return the words of a text in lower case, for searching."""
    return set(re.findall(r"[a-z0-9]+", text.lower()))


def render(template: str, request: HttpRequest, **values: Any) -> str:
    """Render a template of the `pages` folder. Templates may call `link(...)` to change the request's query."""

    def link(**changes: object) -> str:
        return f"?{urlencode(request.query | {'page': 1} | changes)}"

    return _templates().get_template(f"{template}.html").render(request=request, link=link, **values)


@cache
def _templates() -> Environment:
    loader = FileSystemLoader(Path(__file__).parent.with_name("pages"))
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, auto_reload=False)
    templates.filters |= {"money": money, "day": day}
    templates.globals |= {"content": content(), "plan_price": plan_price, "days": timedelta}
    templates.globals |= {"MOST": MAX_QUANTITY, "RETURN_DAYS": RETURN_DAYS}
    return templates
