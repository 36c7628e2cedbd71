"""From a request to the method that answers it, and from a template to a page."""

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

from ..._shared.browser import Request, Response
from ..accounts import MOST, RETURN_DAYS, Account, plan_price
from ..content import content, day, money
from ..world import World

T = TypeVar("T")
_Handler = TypeVar("_Handler", bound=Callable[..., Response | None])


def route(pattern: str) -> Callable[[_Handler], _Handler]:
    """Such as `GET /orders/(.+)`. The method gets the request and the groups, and gives None for no such page."""

    def mark(handler: _Handler) -> _Handler:
        handler.__dict__["route"] = re.compile(pattern)
        return handler

    return mark


class Site:
    def __init__(self, world: World) -> None:
        self.world = world

    def answer(self, request: Request) -> Response | None:
        asked = f"{request.method} /{request.path.strip('/')}"
        for handler in vars(type(self)).values():
            if hasattr(handler, "route") and (found := handler.route.fullmatch(asked)):
                response: Response | None = handler(self, request, *found.groups())
                return response
        return None


class ShopSite(Site):
    def __init__(self, world: World, account: Account) -> None:
        super().__init__(world)
        self.account, self.shop = account, account.shop

    def show(self, template: str, request: Request, **values: object) -> Response:
        account = self.account
        page = render(f"shop/{template}", request, shop=self.shop, account=account, **values)
        account.message, account.entered = "", {}
        return Response(page)

    def then(self, path: str, message: str = "") -> Response:
        self.account.message = message
        return Response.redirect(path)


@dataclass(frozen=True)
class Paged(Generic[T]):
    items: Sequence[T]
    number: int
    last: int
    total: int

    @classmethod
    def of(cls, items: Sequence[T], request: Request, size: int) -> "Paged[T]":
        last = max(1, math.ceil(len(items) / size))
        number = min(last, max(1, whole(request.query.get("page"), 1)))
        return cls(items[(number - 1) * size : number * size], number, last, len(items))


def whole(text: str | None, otherwise: int) -> int:
    return int(text) if text and re.fullmatch(r"\s*[0-9]{1,9}\s*", text) else otherwise


def words(text: str) -> set[str]:
    return set(re.findall(r"[a-z0-9]+", text.lower()))


def render(template: str, request: Request, **values: Any) -> str:
    def link(**changes: object) -> str:
        return f"?{urlencode(request.query | {'page': 1} | changes)}"

    return _templates().get_template(f"{template}.html").render(request=request, link=link, **values)


@cache
def _templates() -> Environment:
    loader = FileSystemLoader(Path(__file__).parent.with_name("pages"))
    templates = Environment(loader=loader, autoescape=True, undefined=StrictUndefined, auto_reload=False)
    templates.filters |= {"money": money, "day": day}
    templates.globals |= {"content": content(), "plan_price": plan_price, "days": timedelta}
    templates.globals |= {"MOST": MOST, "RETURN_DAYS": RETURN_DAYS}
    return templates
