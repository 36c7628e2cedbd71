"""A shop's orders, returns and account forms."""

import re
from collections.abc import Mapping
from dataclasses import asdict

from ..._shared.browser import HttpRequest, HttpResponse
from ..accounts import LineItem, PostalAddress, ReturnRequest, ShopOrder
from ..content import content
from ..state import digits
from .routes import Paged, ShopSite, parse_int, route

PER_PAGE = 5
_MAX_FIELD_LENGTH = 60
_MAX_ADDRESSES = 6


def address_in(form: Mapping[str, str]) -> PostalAddress | None:
    """Return the address in a form, or None if a field is empty or the postcode is not five digits."""
    fields = [form.get(name, "").strip()[:_MAX_FIELD_LENGTH] for name in ("name", "street", "city", "postcode")]
    return PostalAddress(*fields) if all(fields) and re.fullmatch("[0-9]{5}", fields[-1]) else None


class Customer(ShopSite):
    """The pages of a shop on which the customer manages orders and details."""

    @route("GET /orders")
    def orders(self, request: HttpRequest) -> HttpResponse:
        """Show one page of the order history."""
        return self.show("orders", request, paged=Paged.of(self.account.history, request, PER_PAGE))

    @route("GET /orders/([^/]+)")
    def order(self, request: HttpRequest, number: str) -> HttpResponse | None:
        """Show one order."""
        return self.show("order", request, order=order) if (order := self._order(number)) else None

    @route("POST /orders/([^/]+)/cancel")
    def cancel(self, request: HttpRequest, number: str) -> HttpResponse:
        """Cancel an order, if it is still being processed."""
        if (order := self._order(number)) and order.status == "Processing":
            order.status = "Cancelled"
        return self.redirect_to(f"/orders/{number}")

    @route("(GET|POST) /orders/([^/]+)/return/([^/]+)")
    def request_return(self, request: HttpRequest, method: str, number: str, part: str) -> HttpResponse | None:
        """Show the return form for an item, or request or withdraw its return."""
        if not (order := self._order(number)) or not (line := _returnable(order, part)):
            return None
        if method == "GET":
            return self.show("return", request, order=order, line=line)
        form = request.form
        if "withdraw" in form:
            order.returns.pop(part, None)
            return self.redirect_to(f"/orders/{number}", "The return has been withdrawn.")
        if form.get("reason") not in content().reasons:
            self.account.entered = form
            return self.redirect_to(request.path, "Choose a reason.")
        order.returns[part] = ReturnRequest(
            parse_int(form["quantity"], 1), form["reason"], form["refund"], form["method"]
        )
        return self.redirect_to(f"/orders/{number}", "Your return has been requested.")

    @route("GET /account")
    def details(self, request: HttpRequest) -> HttpResponse:
        """Show the customer's details and address book."""
        return self.show("account", request)

    @route("POST /account")
    def save_details(self, request: HttpRequest) -> HttpResponse:
        """Save the name, the phone number and the newsletter setting."""
        form, account = request.form, self.account
        name, phone = (form.get(each, "").strip()[:_MAX_FIELD_LENGTH] for each in ("name", "phone"))
        if not name or len(digits(phone)) != 10:
            account.entered = form
            return self.redirect_to("/account", "Not saved: give a name, and a phone number of 10 digits.")
        account.name, account.phone, account.has_newsletter = name, phone, "newsletter" in form
        return self.redirect_to("/account", "Your details have been saved.")

    @route("GET /account/addresses/(new|[0-9]{1,3})")
    def address(self, request: HttpRequest, key: str) -> HttpResponse | None:
        """Show the form for a new or an existing address."""
        address = self.account.addresses.get(parse_int(key, -1))
        if key != "new" and not address:
            return None
        return self.show("address", request, values=self.account.entered or (asdict(address) if address else {}))

    @route("POST /account/addresses/(new|[0-9]{1,3})")
    def save_address(self, request: HttpRequest, key: str) -> HttpResponse:
        """Save an address, delete it, or make it the default."""
        form, account = request.form, self.account
        book = account.addresses
        place = parse_int(key, max(book) + 1)
        if operation := form.get("do"):
            if operation == "default" and place in book:
                account.default = place
            elif place != account.default:
                book.pop(place, None)
            return self.redirect_to("/account")
        if not (address := address_in(form)):
            account.entered = form
            return self.redirect_to(request.path, "Not saved: give a name, street, city and 5-digit postcode.")
        if place not in book and len(book) >= _MAX_ADDRESSES:
            return self.redirect_to("/account", "Not saved: the address book is full.")
        book[place] = address
        return self.redirect_to("/account", "The address has been saved.")

    def _order(self, number: str) -> ShopOrder | None:
        return next((order for order in self.account.orders if order.number == number), None)


def _returnable(order: ShopOrder, part: str) -> LineItem | None:
    is_open = order.is_returnable and part not in order.refunded
    return next((line for line in order.lines if is_open and line.variant.part == part), None)
