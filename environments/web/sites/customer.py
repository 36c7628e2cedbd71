"""A shop's orders, returns and account forms."""

import re
from collections.abc import Mapping
from dataclasses import asdict

from ..._shared.browser import Request, Response
from ..accounts import Address, Line, Order, Return
from ..content import content
from ..facts import digits
from .routes import Paged, ShopSite, route, whole

PER_PAGE = 5
_LONGEST = 60
_MOST_ADDRESSES = 6


def address_in(form: Mapping[str, str]) -> Address | None:
    fields = [form.get(name, "").strip()[:_LONGEST] for name in ("name", "street", "city", "postcode")]
    return Address(*fields) if all(fields) and re.fullmatch("[0-9]{5}", fields[-1]) else None


class Customer(ShopSite):
    @route("GET /orders")
    def orders(self, request: Request) -> Response:
        return self.show("orders", request, paged=Paged.of(self.account.history, request, PER_PAGE))

    @route("GET /orders/([^/]+)")
    def order(self, request: Request, number: str) -> Response | None:
        return self.show("order", request, order=order) if (order := self._order(number)) else None

    @route("POST /orders/([^/]+)/cancel")
    def cancel(self, request: Request, number: str) -> Response:
        if (order := self._order(number)) and order.status == "Processing":
            order.status = "Cancelled"
        return self.then(f"/orders/{number}")

    @route("(GET|POST) /orders/([^/]+)/return/([^/]+)")
    def send_back(self, request: Request, method: str, number: str, part: str) -> Response | None:
        if not (order := self._order(number)) or not (line := _returnable(order, part)):
            return None
        if method == "GET":
            return self.show("return", request, order=order, line=line)
        form = request.form
        if "withdraw" in form:
            order.returns.pop(part, None)
            return self.then(f"/orders/{number}", "The return has been withdrawn.")
        if form.get("reason") not in content().reasons:
            self.account.entered = form
            return self.then(request.path, "Choose a reason.")
        order.returns[part] = Return(whole(form["quantity"], 1), form["reason"], form["refund"], form["method"])
        return self.then(f"/orders/{number}", "Your return has been requested.")

    @route("GET /account")
    def details(self, request: Request) -> Response:
        return self.show("account", request)

    @route("POST /account")
    def save_details(self, request: Request) -> Response:
        form, account = request.form, self.account
        name, phone = (form.get(each, "").strip()[:_LONGEST] for each in ("name", "phone"))
        if not name or len(digits(phone)) != 10:
            account.entered = form
            return self.then("/account", "Not saved: give a name, and a phone number of 10 digits.")
        account.name, account.phone, account.has_newsletter = name, phone, "newsletter" in form
        return self.then("/account", "Your details have been saved.")

    @route("GET /account/addresses/(new|[0-9]{1,3})")
    def address(self, request: Request, key: str) -> Response | None:
        address = self.account.addresses.get(whole(key, -1))
        if key != "new" and not address:
            return None
        return self.show("address", request, values=self.account.entered or (asdict(address) if address else {}))

    @route("POST /account/addresses/(new|[0-9]{1,3})")
    def save_address(self, request: Request, key: str) -> Response:
        form, account = request.form, self.account
        book = account.addresses
        place = whole(key, max(book) + 1)
        if deed := form.get("do"):
            if deed == "default" and place in book:
                account.default = place
            elif place != account.default:
                book.pop(place, None)
            return self.then("/account")
        if not (address := address_in(form)):
            account.entered = form
            return self.then(request.path, "Not saved: give a name, street, city and 5-digit postcode.")
        if place not in book and len(book) >= _MOST_ADDRESSES:
            return self.then("/account", "Not saved: the address book is full.")
        book[place] = address
        return self.then("/account", "The address has been saved.")

    def _order(self, number: str) -> Order | None:
        return next((order for order in self.account.orders if order.number == number), None)


def _returnable(order: Order, part: str) -> Line | None:
    is_open = order.is_returnable and part not in order.refunded
    return next((line for line in order.lines if is_open and line.variant.part == part), None)
